"""The audience view: how the station decides, on a second screen or a projector."""
