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
    paired = {found["name"] for found in _SHORTCODE.finditer(file.text) if found["end"]}

    def shortcode(found: Match) -> str:
        name, values = found["name"], [file.restore(v) for v in found.captures(_VALUES_GROUP)]
        props = [*zip(found.captures("key"), values, strict=True)]
        first = values[0] if values else ""
        if found["end"]:
            return component_end(name)
        if name in _INCLUDES:
            return file.keep_at(found, file.include(dict(props).get("file", first), {}))
        if name == "param":
            return file.settings.text(first, f"params.{first}") or UNKNOWN
        if name in ("ref", "relref"):
            return first.replace(" ", "%20")
        named = [(key, value) for key, value in props if key]
        if name in paired and not found["empty"]:
            # An unnamed argument is the title of a tab or a box.
            unnamed = [("title", value) for key, value in props[:1] if not key]
            return component(name, named + unnamed)
        in_sentence = line_before(found).strip()[-1:].isalnum() and line_after(found).strip()
        return UNKNOWN if in_sentence and not named else component(name, named, empty=True)

    file.replace(_ESCAPED, lambda found: file.keep(f"{{{{{''.join(found.groups())}}}}}"))
    file.replace(_SHORTCODE, shortcode)
