"""Everything that starts a process or uses the network. Only wiring.py imports from here."""
