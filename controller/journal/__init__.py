"""The record of everything that happened at the table."""
