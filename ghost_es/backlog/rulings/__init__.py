"""A team shares its decisions as files under rulings/, one for each."""
