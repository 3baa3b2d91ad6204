"""Builds the designs you rejected, and remembers what happened, marked as counterfactual."""
