"""One file for each store. Each is made from the workspace alone."""
