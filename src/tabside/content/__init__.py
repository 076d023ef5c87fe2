"""Reads a site: its sources, the text of their files, and the passages cut from it."""
