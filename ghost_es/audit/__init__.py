"""Reading the log back: status, replay, verify and backup."""
