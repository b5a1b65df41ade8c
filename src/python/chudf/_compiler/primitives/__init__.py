"""The entries of the table that are lowered to C, a module for each family."""
