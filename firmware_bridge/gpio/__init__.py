"""Everything wired to the Pi's header."""
