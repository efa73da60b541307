"""Poker and the table."""
