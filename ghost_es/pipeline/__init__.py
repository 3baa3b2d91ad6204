"""What a tick decides, and the six stages of a run."""
