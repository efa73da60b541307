"""A simulated table: devices at the wire, a felt, a dealer and players."""
