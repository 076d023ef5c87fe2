"""The first step: sets code aside and removes comments, since either can hold the other."""

import regex

from tabside.text.extract.generators.source_file import Match, SourceFile, indent_of, line_before

_VERBATIM = regex.compile(
    r"""
      (?<=^(?P<indent>[ \t>]*)(?P<item>(?:[-*+]|\d+\.)[ ]+)?)
      (?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)(?P<info>[^\n]*)
      (?P<fenced>.*?)
      (?:^(?(item)|(?!(?P=indent)[ ]{4}))[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
    | (?P<span>(?P<ticks>`++)[^\n]*?(?<!`)(?P=ticks)(?!`))
    | \{%-?\s*raw\s*-?%\}(?P<raw>.*?)\{%-?\s*endraw\s*-?%\}
    | \{%-?\s*highlight\s+(?P<language>[\w+#]+)[^%]*%\}(?P<code>.*?)\{%-?\s*endhighlight\s*-?%\}
    | \{\{[<%]\s*(?P<listing>highlight|code|code-block)\s+(?:lang\w*=)?"?(?P<language>[\w+#]*)
      [^}]*(?<!/[>%])\}\}(?P<code>.*?)\{\{[<%]\s*/\s*(?P=listing)\s*[>%]\}\}
    | \{\s*/\*\s*(?P<id>\#[\w.-]+)\s*\*/\s*\}
    | \{\s*/\*.*?(?:\*/\s*\}|\Z)
    | <!--.*?-->
    | \{%-?\s*comment\b.*?(?:\{%-?\s*endcomment\s*-?%\}|\Z)
    | \{\{[<%]\s*(?P<note>comment|todo|draft|hidden)\s*[>%]\}\}
      .*?\{\{[<%]\s*/\s*(?P=note)\s*[>%]\}\}
    | \{::comment\}.*?\{:/(?:comment)?\} | \{\#-?\s.*?\s-?\#\} | \{>>.*?<<\} | \{--.*?--\}
    """,
    regex.VERBOSE | regex.DOTALL | regex.MULTILINE,
)
# What generators take out of a listing: Liquid's escapes, Hugo's, and marks for highlighting.
_NOT_CODE = regex.compile(
    r"""\{%-?\s*(?:end)?raw\s*-?%\}|(?<=\{\{[<%])/\*|\*/(?=[>%]\}\})
    |^[ \t]*(?://|\#)[ ]highlight-(?:next-line|start|end)\n|[ ](?://|\#)[ ]\(\d+\)!?$""",
    regex.VERBOSE | regex.MULTILINE,
)
_PARAM = regex.compile(r"""\{\{[<%]\s*param\s+"?([\w.-]+)"?\s*[>%]\}\}""")
SNIPPET = regex.compile(r"""-+8<-+[ \t]+["']([^"'\n]+)["']""")
_LISTINGS = ("code", "code-block", "code-cell", "sourcecode")


def set_aside(file: SourceFile) -> None:
    def replace(found: Match) -> str:
        if found["fence"]:
            return _fenced(file, found)
        if found["code"] is not None:
            code, indent = _as_shown(file, found["code"]), indent_of(found)
            if "\n" not in code:
                return file.keep(f"``{code}``")
            start = f"\n{indent}" if line_before(found).strip() else ""
            return file.keep(f"{start}~~~~~~{found['language']}\n{_lines(code)}{indent}~~~~~~\n")
        if found["id"]:
            return f"{{{found['id']}}}"
        if found["span"]:
            return file.keep(_as_shown(file, found["span"]))
        return "" if found["raw"] is None else file.keep(found["raw"])

    file.replace(_VERBATIM, replace)


def _fenced(file: SourceFile, found: Match) -> str:
    """Docusaurus and MyST also put a page's own content in fences."""
    directive = regex.fullmatch(r"\s*\{([\w-]+)\}(.*)", found["info"])
    if found["info"].strip() == "mdx-code-block" or (directive and directive[1] not in _LISTINGS):
        outer, file.text = file.text, found["fenced"]
        set_aside(file)
        inner, file.text = file.text, outer
        return f":::{found['info']}{inner}{indent_of(found)}:::" if directive else inner
    if directive:
        code = regex.sub(r"\A(?:\n[ \t]*:[\w-]+:.*)+", "", found["fenced"])
        fence = found["fence"]
        return file.keep(f"{fence}{directive[2]}{code}{indent_of(found)}{fence}")
    return file.keep(_as_shown(file, found[0]))


def _as_shown(file: SourceFile, code: str) -> str:
    code = _PARAM.sub(lambda found: file.settings.text(found[1]) or f"<{found[1]}>", code)
    code = SNIPPET.sub(
        lambda found: file.restore(file.keep_at(found, file.include(found[1]))), code
    )
    return _NOT_CODE.sub("", code)


def _lines(code: str) -> str:
    return regex.sub(r"\A[ \t]*\n", "", code).rstrip() + "\n"
