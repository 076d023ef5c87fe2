"""Private. Reads folders and websites as documents."""
