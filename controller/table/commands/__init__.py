"""What can be asked of a table. Each module has its commands, and the keys that offer them."""
