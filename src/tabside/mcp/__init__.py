"""A site's content and Studio's tools, over the Model Context Protocol."""
