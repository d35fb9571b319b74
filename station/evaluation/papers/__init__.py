"""The two papers' experiments, with their published figures to compare against."""
