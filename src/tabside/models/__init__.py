"""Private. Describes, fetches, converts and runs models."""
