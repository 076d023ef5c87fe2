"""Trains the model that writes a short answer from a site's sections."""
