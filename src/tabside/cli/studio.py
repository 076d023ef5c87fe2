"""`tabside studio`."""


def studio() -> None:
    """Open Studio."""
