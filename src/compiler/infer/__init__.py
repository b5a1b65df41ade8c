"""Specialises untyped graphs for the types of their arguments."""
