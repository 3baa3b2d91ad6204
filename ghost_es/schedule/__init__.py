"""What happens with nobody there: the tick, the gates and the hooks."""
