"""The test kit: a pytest plugin whose `table` is simulated, or stands on a bench."""
