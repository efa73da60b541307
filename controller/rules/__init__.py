"""Stud Hi-Lo, Stud High and Razz, at fixed or spread limit. No I/O, clock or randomness."""
