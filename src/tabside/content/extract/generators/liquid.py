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
    names = {match["name"] for match in _TAG.finditer(file.text)}

    def tag(match: Match) -> str:
        name, props = match["name"], arguments(file.restore(match[0]))
        if name.startswith("include"):
            text = file.include(match["first"], dict(props))
            return file.keep_at(match, text) if text else component(name, props, empty=True)
        if f"end{name}" in names:
            return component(name, props)
        if name.startswith("end") and name[3:] in names:
            return component_end(name[3:])
        return match["first"] if name in ("link", "post_url") else ""

    def variable(match: Match) -> str:
        start = {"page": "", "include": "props."}.get(match["of"])
        own = match["text"] if start is None else file.settings.text(start + match["name"])
        return own or UNKNOWN

    file.replace(_TAG, tag)
    file.replace(_VARIABLE, variable)


def _without_logic(text: str) -> str:
    """Drops conditionals and loops, since their output cannot be known without a full build."""
    kept: list[str] = []
    opened: list[tuple[str, int]] = []
    end = 0
    for match in _TAG.finditer(text):
        kept += [text[end : match.start()], match[0]]
        end = match.end()
        if match["name"] in _LOGIC:
            opened.append((match["name"], len(kept) - 1))
        elif opened and match["name"] == f"end{opened[-1][0]}":
            del kept[opened.pop()[1] :]
    return "".join([*kept, text[end:]])
