"""The error that users see."""


class TabsideError(Exception):
    """Something the user can put right. Its message is one line that names the cause."""
