"""Private. Turns files into documents, and documents into passages."""
