"""Measurements. Nothing here ships in the wheel.
It may import everything."""
