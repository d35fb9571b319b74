"""Frames and audio from files, a camera, a microphone, or a replay."""
