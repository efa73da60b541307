"""A room of tables on PostgreSQL: sending each table's journal there, and reading it back."""
