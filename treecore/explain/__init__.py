"""A tree in words, regions, arithmetic and code."""
