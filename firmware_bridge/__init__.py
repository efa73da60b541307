"""Drivers for the table's parts. They know card faces, and no poker."""
