"""Teaches the judge of Answers, from the rows in `rows/`."""
