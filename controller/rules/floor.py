"""Why a dealer may want the floor while play goes on."""

from typing import Literal

Need = Literal["dispute", "chips"]
