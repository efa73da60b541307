"""A simulated room: tables with their real uplinks, on a scratch PostgreSQL."""
