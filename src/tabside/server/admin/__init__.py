"""The owner's pages, under /admin."""
