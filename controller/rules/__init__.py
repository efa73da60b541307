"""Seven Card Stud Hi-Lo, eight or better, fixed limit. Pure: no I/O, clock or randomness."""
