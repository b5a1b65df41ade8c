"""Regular expressions: from Python's own parse of a pattern to one that PCRE2 runs alike."""
