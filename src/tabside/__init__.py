"""Website assistants whose model runs in the visitor's browser.

The public interface is the `tabside` command, the HTTP routes, the widget's script, the Actions
module and the names in `__all__`. Every submodule is private and may change in any release.
"""

from tabside.actions.declare import Ref, tool
from tabside.actions.vocabulary import Example, Vocabulary
from tabside.errors import TabsideError

__all__ = ["Example", "Ref", "TabsideError", "Vocabulary", "tool"]
