"""Answers: understand, retrieve, judge and reply, with cards, forms, gaps and the cloud model."""
