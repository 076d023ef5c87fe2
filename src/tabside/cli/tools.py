"""`tabside tools`."""


def tools() -> None:
    """Write an app's vocabulary."""
