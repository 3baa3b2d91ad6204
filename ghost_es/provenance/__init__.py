"""What keeps a memory from being taken for fact: its marks, and the place where it is put."""
