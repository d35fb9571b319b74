"""Fitting a calibration: run trials on a corpus, clean and degraded, and fit their scores."""
