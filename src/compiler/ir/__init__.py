"""Operations, types and graphs, with their printer and their verifier."""
