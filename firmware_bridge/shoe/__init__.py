"""What left the shoe, worked out from the beam and the reader."""
