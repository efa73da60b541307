"""Reads the journal for people: recall of hands, reports and exports."""
