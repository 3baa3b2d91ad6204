"""When to run, which idea, how strong a memory is, and what needs a person. Each is a pure function."""
