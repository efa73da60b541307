"""The office page: the room at a glance, a gaming day, and any finished hand. It only reads."""
