"""One HTML page of a whole home, which needs nothing but itself."""
