"""The reference build's plug-ins, by the names of their entry points."""

DEFAULT_READER = "pn532"
DEFAULT_LAMPS = "74hct595"
