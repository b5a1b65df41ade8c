"""Hand-written workers. Each is a whole script, as its author would deploy it."""
