"""Files that only their owner can read, and that a power cut leaves either old or new."""

from firmware_bridge.files import replacing, sync_folder

__all__ = ["replacing", "sync_folder"]
