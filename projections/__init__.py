"""Folds of the event log. Each owns its tables, and can be rebuilt from the events alone."""
