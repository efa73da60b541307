"""Work that takes over the screen between hands: recall, enrolling cards, aiming the camera."""
