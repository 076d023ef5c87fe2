"""Private. Keeps sites, pages, passages and vectors in a database."""
