"""What every group of HTTP routes shares: the server's state, access checks and headers."""
