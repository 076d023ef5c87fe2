"""`tabside tune`: trains the small models, with one folder for each kind."""
