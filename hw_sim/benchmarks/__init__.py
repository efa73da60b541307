"""Measurements. Speeds are ratios taken in one run."""
