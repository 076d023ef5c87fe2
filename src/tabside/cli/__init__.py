"""The `tabside` command. Each module is one command, or one group of them."""
