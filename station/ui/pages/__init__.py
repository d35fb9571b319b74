"""One package for each page. No page imports another: they meet in the session."""
