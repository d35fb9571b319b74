"""Station enrolls people and recognizes them by face, voice and iris."""
