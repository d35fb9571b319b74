"""Corpora, noise, metrics and reports."""
