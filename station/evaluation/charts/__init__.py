"""Charts as plain data, and the one place where they are drawn and saved."""
