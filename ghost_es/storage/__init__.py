"""The log, the home, its files and its config file, and the clock."""
