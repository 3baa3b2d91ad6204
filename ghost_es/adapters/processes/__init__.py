"""Finding a program, and running it so that nothing is left behind."""
