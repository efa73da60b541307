"""The files that describe a table: table.toml, houses and staff."""
