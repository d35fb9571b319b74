"""Find a face, judge its quality, then one recognizer a file."""
