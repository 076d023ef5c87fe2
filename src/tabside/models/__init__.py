"""Describes, downloads, converts and runs models. It knows no feature."""
