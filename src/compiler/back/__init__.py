"""From a typed program to C, and to a shared object."""
