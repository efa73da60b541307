"""All that reads the journal for people: recall, reports and exports."""
