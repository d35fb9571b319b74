"""The state of one open desk, in parts with one job each. `session.Session` joins them."""
