"""Reads a journal of version 1, which stored key presses, into the stored facts of format 2.

This package is frozen. It has its own copy of what each old key did and imports nothing from the
rest of Doorcard, so that no later rule can change an old hand. Every stored press was accepted when
it was made, so nothing here checks one.
"""
