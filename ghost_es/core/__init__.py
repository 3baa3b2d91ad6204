"""What the product is made of: events, the machine, ideas, errors and the config's shape. Touches nothing."""
