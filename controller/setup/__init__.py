"""Getting a real table ready: opening its devices, testing them, and enrolling decks."""
