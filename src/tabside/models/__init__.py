"""Describes, downloads, converts and runs models."""
