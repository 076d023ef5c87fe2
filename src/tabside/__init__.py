"""Website assistants whose model runs in the visitor's browser.

The public interface is the `tabside` command, the HTTP routes, the widget's script, the Actions
module and the names in `__all__`. Every submodule is private and may change in any release.
"""

from typing import TYPE_CHECKING

from tabside.actions.declare import Ref, tool
from tabside.actions.vocabulary import Example, Vocabulary
from tabside.errors import TabsideError

if TYPE_CHECKING:
    from tabside.site import Site

__all__ = ["Example", "Ref", "Site", "TabsideError", "Vocabulary", "tool"]


def __getattr__(name: str) -> "type[Site]":
    """`Site` brings in the database and the models, so it is imported on first use."""
    if name != "Site":
        raise AttributeError(f"module 'tabside' has no attribute {name!r}")
    from tabside.site import Site

    return Site
