"""Charts in the window: still figures, plots that follow the camera or a slider, and tables."""
