"""Builds a site's index, and searches it by keyword and by vector."""
