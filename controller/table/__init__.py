"""The table's procedure, as a pure fold of events."""
