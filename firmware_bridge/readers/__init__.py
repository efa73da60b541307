"""The RFID readers' drivers."""

# Stands among a look's identities when tags answer together and cannot be told apart.
CLASH = "clash"
