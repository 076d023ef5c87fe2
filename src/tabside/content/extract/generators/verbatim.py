"""Swaps code for placeholders and removes comments, in one pass since either can hold the other."""

import regex
from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from tabside.content.extract.generators.source_file import Match, SourceFile, indent_of, line_before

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
    | (?<=\{\{<\s*tab\s[^}]*\blang="(?P<language>\w+)"[^}]*(?<!text=true\s*)>\}\})
      (?P<code>(?:(?!```|\{\{<).)+)(?=\{\{<\s*/tab)
    | \{\s*/\*\s*(?P<id>\#[\w.-]+)\s*\*/\s*\}
    | \{\s*/\*.*?\*/\s*\}
    | (?<=^[ \t>]*)<!--.*?--> | <!--(?:(?!\n\n).)*?-->
    | \{%-?\s*comment\b.*?(?:\{%-?\s*endcomment\s*-?%\}|\Z)
    | \{\{[<%]\s*(?P<note>comment|todo|draft|hidden)\s*[>%]\}\}
      .*?\{\{[<%]\s*/\s*(?P=note)\s*[>%]\}\}
    | \{::comment\}.*?\{:/(?:comment)?\} | \{\#-?\s.*?\s-?\#\} | \{>>.*?<<\} | \{--[^\n{}]*--\}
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
SNIPPET = regex.compile(r"""(?<![;-])-+8<-+[ \t]+["']([^"'\n]+)["']""")
_LISTINGS = ("code", "code-block", "code-cell", "sourcecode")
_DIRECTIVES = regex.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|deprecated"
    r"|version\w+|card|dropdown|grid\S*|tab\S*|list-table|figure|image|include|toctree|eval-rst"
    r"|raw|todo|only|mermaid|auto\w+"
)
TAB = regex.compile(r'(?<=^[ \t]*)===[!+]{0,2} (?=".*"[ \t]*$)', regex.MULTILINE)
# In a file with these components, indentation is cosmetic and marks no code.
_BOXES = regex.compile(r"</[A-Z]\w*[a-z]|\{\{[<%]\s*/|^import .* from |^:::", regex.MULTILINE)
_BLOCKS = MarkdownIt("commonmark").use(admon_plugin).use(deflist_plugin).use(footnote_plugin)
_BLOCKS.disable(["inline", "footnote_tail"])


def set_indented_code_aside(file: SourceFile) -> None:
    if file.is_mdx or not regex.search(r"\n\n(?: {4}|\t)", file.text) or _BOXES.search(file.text):
        return
    lines = file.text.split("\n")
    for token in _BLOCKS.parse(TAB.sub("!!! tab ", file.text)):
        for at in range(*token.map) if token.map and token.type == "code_block" else ():
            lines[at] = file.keep(_clean_code(file, lines[at]))
    file.text = "\n".join(lines)


def set_aside(file: SourceFile) -> None:
    def replace(match: Match) -> str:
        if match["fence"]:
            return _fenced(file, match)
        if match["code"] is not None:
            code, indent = _clean_code(file, match["code"]), indent_of(match)
            if "\n" not in code:
                return file.keep(f"``{code}``")
            start = f"\n{indent}" if line_before(match).strip() else ""
            return file.keep(f"{start}~~~~~~{match['language']}\n{_lines(code)}{indent}~~~~~~\n")
        if match["id"]:
            return f"{{{match['id']}}}"
        if match["span"]:
            return file.keep(_clean_code(file, match["span"]))
        return "" if match["raw"] is None else file.keep(match["raw"])

    file.replace(_VERBATIM, replace)


def _fenced(file: SourceFile, match: Match) -> str:
    """Docusaurus and MyST also put a page's own content in fences."""
    directive = regex.fullmatch(r"\s*\{([\w-]+)\}(.*)", match["info"])
    if match["info"].strip() == "mdx-code-block" or (
        directive and _DIRECTIVES.fullmatch(directive[1])
    ):
        outer, file.text = file.text, match["fenced"]
        set_aside(file)
        inner, file.text = file.text, outer
        return f":::{match['info']}{inner}{indent_of(match)}:::" if directive else inner
    if directive:
        code = regex.sub(r"\A(?:\n[ \t]*:[\w-]+:.*)+", "", match["fenced"])
        fence = match["fence"]
        language = directive[2] if directive[1] in _LISTINGS else directive[1]
        return file.keep(f"{fence}{language}{code}{indent_of(match)}{fence}")
    return file.keep(_clean_code(file, match[0]))


def _clean_code(file: SourceFile, code: str) -> str:
    code = _PARAM.sub(lambda match: file.settings.text(match[1]) or f"<{match[1]}>", code)
    code = SNIPPET.sub(
        lambda match: file.restore(file.keep_at(match, file.include(match[1], {}))), code
    )
    return _NOT_CODE.sub("", code)


def _lines(code: str) -> str:
    return regex.sub(r"\A[ \t]*\n", "", code).rstrip() + "\n"
