"""The Fusion lab: degrade a probe, and watch what every way of fusing makes of it."""
