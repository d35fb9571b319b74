"""People in front of the devices: the live view, the walk-up and guided enrollment."""
