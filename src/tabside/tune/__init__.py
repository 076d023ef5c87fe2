"""`tabside tune`: from phrasings of an app's commands to a small model that knows them."""
