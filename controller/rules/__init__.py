"""Fixed-limit stud: Hi-Lo, High and Razz. Pure: no I/O, clock or randomness."""
