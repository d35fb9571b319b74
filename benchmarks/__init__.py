"""The station beside its peers, on the same inputs and cores. docs/results.md has the figures."""
