"""Builds the designs you rejected, and remembers what happened, marked as counterfactual."""

__version__ = "0.1.0"
