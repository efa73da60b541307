"""The test kit: a pytest plugin whose `table` fixture is simulated, or runs on a real bench."""
