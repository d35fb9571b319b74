"""The camera and the sound, as Identify, Enroll and the kiosk show them."""
