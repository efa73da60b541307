"""The RFID readers' drivers."""

# A poll returns this in place of a tag id when tags answer together and cannot be told apart.
CLASH = "clash"
