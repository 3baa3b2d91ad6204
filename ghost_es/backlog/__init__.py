"""From the corpus to the queue: syncing ideas, reading with a model, and what people decide about them."""
