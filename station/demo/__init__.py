"""Synthetic people, and the script by which people walk up to replayed devices."""
