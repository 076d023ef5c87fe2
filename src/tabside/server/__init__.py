"""The HTTP application: it joins all routes, and holds the public API and the static files."""
