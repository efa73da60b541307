"""The table's procedure: commands lead to facts, and facts make the state. No I/O or clock."""
