"""An app's tools, declared once, and all that is derived from them."""
