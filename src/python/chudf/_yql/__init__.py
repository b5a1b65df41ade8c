"""YQL signatures: a second spelling of the types, which also selects YQL's Python values."""
