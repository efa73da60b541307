"""The loop that joins devices, table, journal and screen."""
