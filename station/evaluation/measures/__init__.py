"""Error rates, ranks and confidence, computed from the trials."""
