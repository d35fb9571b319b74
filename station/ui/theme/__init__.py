"""Colours, spacing, type and icons: all that makes the pages look like one program."""
