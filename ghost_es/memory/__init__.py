"""Memories after they are emitted: finding them, gathering them into lessons, and letting them fade."""
