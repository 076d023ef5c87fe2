"""The owner's optional cloud model."""
