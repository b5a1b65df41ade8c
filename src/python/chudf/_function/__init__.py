"""What a function is, and how a worker loads, calls and reports it."""
