"""The data types of a page and a passage, and the text functions that every layer uses."""
