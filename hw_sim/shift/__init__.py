"""A simulated shift: the felt, a dealer who makes mistakes, players, and a judge."""
