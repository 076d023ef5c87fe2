"""Jekyll's tags and variables."""

import regex

from tabside.text.extract.generators.source_file import UNKNOWN, Match, SourceFile

# What a condition or a loop shows depends on the whole build, so none of it is taken as said.
_LOGIC = regex.compile(
    r"(\{%-?\s*(?P<tag>if|unless|for|case|capture)\b(?>(?1)|.)*?\{%-?\s*end(?P=tag)\s*-?%\})",
    regex.DOTALL,
)
_TAG = regex.compile(
    r"""(?<!\{)\{%-?\s*(?P<name>[\w#-]+)\s*["']?(?P<first>[^\s"'%]*).*?%\}""", regex.S
)
_VARIABLE = regex.compile(
    r"""\{\{-?\s*(?:(?P<of>site|page|include|layout)\.(?P<name>[\w.-]+)|["'](?P<text>[^"'\n]*))
    [^}\n]*\}\}""",
    regex.VERBOSE,
)


def expand(file: SourceFile) -> None:
    def tag(found: Match) -> str:
        if found["name"].startswith("include"):
            return file.keep_at(found, file.include(found["first"]))
        return found["first"] if found["name"] in ("link", "post_url") else ""

    def variable(found: Match) -> str:
        own = file.settings.text(found["name"]) if found["of"] == "page" else found["text"]
        return own or UNKNOWN

    if regex.search(r"\{%-?\s*end", file.text):
        file.replace(_LOGIC, "")
    file.replace(_TAG, tag)
    file.replace(_VARIABLE, variable)
