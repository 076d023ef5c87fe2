"""Studio's side in Python: its tools, its pairing with MCP clients, and its export."""
