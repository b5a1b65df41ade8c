"""The functions that chudf and its rivals run."""
