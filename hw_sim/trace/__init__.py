"""Evidence of what a test's hardware did. It names cards, so a live table never loads this."""
