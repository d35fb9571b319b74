"""Score matrices: their files, and fusion of other systems' scores."""
