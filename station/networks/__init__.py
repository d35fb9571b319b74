"""The pretrained networks: which they are, how they arrive, and what runs them."""
