"""Chips, pins and a camera, written from their protocols."""
