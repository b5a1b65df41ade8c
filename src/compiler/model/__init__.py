"""What Python's objects, classes and globals mean."""
