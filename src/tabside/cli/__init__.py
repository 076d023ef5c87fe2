"""Private. The `tabside` command."""
