"""The encrypted store: people, samples, templates, history."""
