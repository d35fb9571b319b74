"""The Evaluate page: error rates on a corpus or on the gallery."""
