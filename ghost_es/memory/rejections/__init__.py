"""Negative memory: what was rejected, and whether a proposal brings it back."""
