"""A shop's SQL functions."""
