"""Parts that several pages share, and that need the session, such as the list of people."""
