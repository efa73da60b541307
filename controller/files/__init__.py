"""Safe handling of files. It knows nothing of the rest of the controller."""
