"""The Fusion lab: spoil a probe, and watch what every way of fusing makes of it."""
