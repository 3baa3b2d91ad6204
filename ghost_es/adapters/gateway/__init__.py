"""Calls to the HTTP API of a model. metered.py makes each one; server.py offers that to other programs."""
