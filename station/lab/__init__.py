"""What the Fusion lab works out, apart from how it is drawn. None of it changes the station."""
