"""The Fusion lab's logic, with no Qt. None of it changes the station or its gallery."""
