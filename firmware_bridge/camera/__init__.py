"""The camera shoe."""
