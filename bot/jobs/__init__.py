"""The durable queue, and the work that is done from it."""
