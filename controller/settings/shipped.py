"""Where the files of `config/` are, in a checkout or in an installed wheel."""

from pathlib import Path

import doorcard_config

SHIPPED_FILES = Path(doorcard_config.__file__).parent
SHIPPED_SETTINGS = SHIPPED_FILES / "table.toml"
