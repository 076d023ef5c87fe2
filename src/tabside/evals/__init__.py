"""Private. Scores an assistant on a file of questions."""
