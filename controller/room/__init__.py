"""A room of tables on PostgreSQL: the way up from each table, and reading what arrived."""
