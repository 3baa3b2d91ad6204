"""The demonstration that needs no key: a 3B model, its seat and its fixed experiments. Found by entry point."""
