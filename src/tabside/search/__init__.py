"""Private. Builds the index, finds passages and picks the quote."""
