"""Actions: an app's tools, declared once, and the schema, grammar and types derived from them."""
