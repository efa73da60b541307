"""The seat lamps: their rhythms, and the drivers that light them."""
