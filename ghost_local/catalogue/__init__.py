"""The local seat's fixed experiments. They own the data, the measuring and the verdict; a model writes only designs.

This folder is copied into each ghost and runs there, so it imports nothing but the standard library. It is frozen:
no experiment is added, and the log stores the workloads' names, so those never change.
"""
