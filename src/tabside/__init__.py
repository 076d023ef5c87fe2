"""Website assistants whose model runs in the visitor's browser.

The public interface is the `tabside` command, the HTTP routes, the widget's script and the names
in `__all__`. Every subpackage is private and may change in any release.
"""

from tabside.errors import TabsideError

__all__ = ["TabsideError"]
