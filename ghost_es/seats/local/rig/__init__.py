"""The local seat's measuring rig. It owns the data, the measuring and the verdict; a model writes only the designs.

It is copied into each ghost and runs there, so it imports nothing but the standard library.
"""
