"""Safe reading and writing of files. This package imports nothing else from the controller."""
