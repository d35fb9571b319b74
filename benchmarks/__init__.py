"""The station beside its peers, on the same inputs and cores. docs/speed.md has the figures."""
