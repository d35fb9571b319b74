"""How a corpus is run: enrolling it, comparing its probes, and degrading them on purpose."""
