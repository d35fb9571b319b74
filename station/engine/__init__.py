"""Enroll, identify and verify, by any of the methods."""
