"""Hugo's shortcodes."""

import regex

from tabside.content.extract.generators.source_file import (
    UNKNOWN,
    Match,
    SourceFile,
    component,
    component_end,
    line_after,
    line_before,
)

_SHORTCODE = regex.compile(
    r"""\{\{[<%]\s*(?P<end>/)?\s*(?P<name>\w[\w/.-]*)
    (?:\s+(?:(?P<key>[\w-]+)=|(?P<key>))(?|"((?:\\.|[^"\\])*)"|`([^`]*)`|((?:(?!/?[>%]\}\})\S)+)))*
    \s*(?P<empty>/)?[>%]\}\}""",
    regex.VERBOSE,
)
_VALUES_GROUP = 4
_ESCAPED = regex.compile(r"\{\{([<%])/\*(.*?)\*/([>%])\}\}", regex.DOTALL)
_INCLUDES = ("include", "readfile", "insert", "snippet")


def expand(file: SourceFile) -> None:
    paired = {match["name"] for match in _SHORTCODE.finditer(file.text) if match["end"]}

    def shortcode(match: Match) -> str:
        name, values = match["name"], [file.restore(v) for v in match.captures(_VALUES_GROUP)]
        props = [*zip(match.captures("key"), values, strict=True)]
        first = values[0] if values else ""
        if match["end"]:
            return component_end(name)
        if name in _INCLUDES:
            return file.keep_at(match, file.include(dict(props).get("file", first), {}))
        if name == "param":
            return file.settings.text(first, f"params.{first}") or UNKNOWN
        if name in ("ref", "relref"):
            return first.replace(" ", "%20")
        named = [(key, value) for key, value in props if key]
        if name in paired and not match["empty"]:
            # An unnamed argument is the title of a tab or a box.
            unnamed = [("title", value) for key, value in props[:1] if not key]
            return component(name, named + unnamed)
        in_sentence = line_before(match).strip()[-1:].isalnum() and line_after(match).strip()
        return UNKNOWN if in_sentence and not named else component(name, named, empty=True)

    file.replace(_ESCAPED, lambda match: file.keep(f"{{{{{''.join(match.groups())}}}}}"))
    file.replace(_SHORTCODE, shortcode)
