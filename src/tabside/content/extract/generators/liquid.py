"""Jekyll's tags and variables. GitBook's blocks are written the same way."""

import regex

from tabside.content.extract.generators.source_file import (
    UNKNOWN,
    Match,
    SourceFile,
    arguments,
    component,
    component_end,
)

_LOGIC = ("if", "unless", "for", "case", "capture")
_TAG = regex.compile(
    r"""(?<!\{)\{%-?\s*(?P<name>[\w#-]+)\s*["']?(?P<first>[^\s"'%]*)(?:(?!\{%).)*?%\}""", regex.S
)
_VARIABLE = regex.compile(
    r"""\{\{-?\s*(?:(?P<of>site|page|include|layout)\.(?P<name>[\w.-]+)|["'](?P<text>[^"'\n]*))
    [^}\n]*\}\}""",
    regex.VERBOSE,
)


def expand(file: SourceFile) -> None:
    file.text = _without_logic(file.text)
    names = {found["name"] for found in _TAG.finditer(file.text)}

    def tag(found: Match) -> str:
        name, props = found["name"], arguments(file.restore(found[0]))
        if name.startswith("include"):
            text = file.include(found["first"], dict(props))
            return file.keep_at(found, text) if text else component(name, props, empty=True)
        if f"end{name}" in names:
            return component(name, props)
        if name.startswith("end") and name[3:] in names:
            return component_end(name[3:])
        return found["first"] if name in ("link", "post_url") else ""

    def variable(found: Match) -> str:
        start = {"page": "", "include": "props."}.get(found["of"])
        own = found["text"] if start is None else file.settings.text(start + found["name"])
        return own or UNKNOWN

    file.replace(_TAG, tag)
    file.replace(_VARIABLE, variable)


def _without_logic(text: str) -> str:
    """Drops conditionals and loops, since their output cannot be known without a full build."""
    kept: list[str] = []
    opened: list[tuple[str, int]] = []
    end = 0
    for found in _TAG.finditer(text):
        kept += [text[end : found.start()], found[0]]
        end = found.end()
        if found["name"] in _LOGIC:
            opened.append((found["name"], len(kept) - 1))
        elif opened and found["name"] == f"end{opened[-1][0]}":
            del kept[opened.pop()[1] :]
    return "".join([*kept, text[end:]])
