"""Private. The HTTP application."""
