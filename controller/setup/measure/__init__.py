"""Measuring a shoe while a person draws decks through it. No card or tag is ever named."""
