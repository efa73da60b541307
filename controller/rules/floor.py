"""Why a dealer may want the floor."""

from typing import Literal

Need = Literal["dispute", "chips", "bad_beat"]  # the table itself calls for a bad beat
