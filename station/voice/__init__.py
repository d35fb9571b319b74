"""Find speech, judge its quality, then one recognizer a file."""
