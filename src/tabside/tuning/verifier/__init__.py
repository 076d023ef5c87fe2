"""Trains the model that checks each sentence of a written answer against its sources."""
