"""Scores Actions: commands on a Studio scene, and requests over tools of their own."""
