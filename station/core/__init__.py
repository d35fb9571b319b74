"""What every layer shares: the field's words, reason codes, progress, folders and some maths."""
