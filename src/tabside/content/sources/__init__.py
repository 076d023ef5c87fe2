"""Reads folders, websites and WordPress sites as documents."""
