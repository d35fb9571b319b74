"""Find an iris, judge its quality, then one recognizer a file."""
