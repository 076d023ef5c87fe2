"""Tunes a small chat model for an app's tools, from phrasings of its commands."""
