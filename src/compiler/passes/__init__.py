"""Each pass rewrites a typed program in place."""
