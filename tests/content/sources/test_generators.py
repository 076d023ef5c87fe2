"""A source folder gives what the built site would show, at the address that it would have."""

import pytest
from conftest import lines

from tabside.content.sources.read import read
from tabside.store.sources import SourceOptions, page_url
from tabside.text.document import Document


def outcomes(folder):
    return {each.url: each for each in read(str(folder), SourceOptions())}


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.mdx", "Open.\n\n{/* Not\n\nyet `x` */}", ["Open."]),
        ("a.md", "Open.{% comment %}\n```\nNot yet\n```\n{% endcomment %}", ["Open."]),
        ("a.md", "Open. {% if site.sale %}{% if a %}Half{% endif %} off{% endif %}", ["Open."]),
        ("a.md", "Open.\n{{< comment >}}Not yet{{< /comment >}}", ["Open."]),
        ("a.md", "Use `{/* a */}`.\n```\n{% if a %}\n```", ["Use {/* a */}.", "{% if a %}"]),
        ("a.md", "{% raw %}Write {{ page.a }}.{% endraw %}", ["Write {{ page.a }}."]),
        ("a.md", "---\nfee: 9\n---\n{{ page.fee }} or {{% param fee %}} euros", ["9 or 9 euros"]),
        ("a.md", "It needs {{ site.ruby }} now.", ["It needs … now."]),
        ("a.md", "{% highlight sh %}\n# one\nls\n{% endhighlight %}", ["# one", "ls"]),
        ("a.md", "Send <key> as Map<Name>.\n\nEnd.", ["Send <key> as Map<Name>.", "End."]),
        ("a.mdx", "export const fee = '$9';\n\nIt is {fee}.", ["It is $9."]),
        (
            "a.mdx",
            '<Card\n  title="Bikes"\n  text={"They go free."}\n/>',
            ["Bikes", "They go free."],
        ),
        (
            "a.mdx",
            "<Faq items={[{question: 'Dogs?', answer: 'On a lead.'}]} />",
            ["Dogs? > On a lead."],
        ),
        (
            "a.mdx",
            '<Accordion title="Dogs">\n    On a **lead**.\n</Accordion>',
            ["Dogs > On a lead."],
        ),
        ("a.mdx", "Open.\n<div style={{display: 'none'}}>\nNot yet\n</div>", ["Open."]),
        (
            "a.md",
            "import T from 't';\n\n<Tabs>\n<TabItem label='Car'>$9</TabItem>\n</Tabs>",
            ["Car: $9"],
        ),
        ("a.md", "{{< tabs >}} {{% tab Car %}}\n$9\n{{% /tab %}} {{< /tabs >}}", ["Car: $9"]),
        ("a.md", '{{% note title="Mind" %}}\nThe *gap*.\n{{% /note %}}', ["Mind", "The gap."]),
        ("a.md", '=== "Car"\n\n    **$9**{ .big }', ["Car: $9"]),
        ("a.md", "::::{tab-set}\n:::{tab-item} Car\n:sync: c\n$9\n:::\n::::", ["Car: $9"]),
        (
            "a.md",
            ":::danger\nHot.\n:::\n\n```{note}\nSee {ref}`it`.\n```",
            ["Danger", "Hot.", "See it."],
        ),
        ("a.md", "```\na\n    ```\n{/* b */}\n```", ["a", "    ```", "{/* b */}"]),
        ("a.md", "Match {/*.js} and /a/{id=5}.\n\nEnd.", ["Match {/*.js} and /a/{id=5}.", "End."]),
        ("a.md", "See:\n\n    {% if a %}b{% endif %}", ["See:", "{% if a %}b{% endif %}"]),
        ("a.md", "```{python}\nprint(__name__)\n```", ["print(__name__)"]),
        ("a.md", '{% tab title="Car" %}\n$9\n{% endtab %}', ["Car: $9"]),
        ("a.md", '{% include note.html content="Back up." %}', ["Back up."]),
        ("a.md", '{{< tab header="A" lang="py" >}}\n__a__\n{{< /tab >}}', ["A:", "__a__"]),
        ("a.mdx", "<CodeBlock>{`cd a\nmake`}</CodeBlock>", ["cd a", "make"]),
        ("a.mdx", "| A | B |\n|-|-|\n| <Check /> |:x:|", ["A: ✓; B: ✗"]),
        (
            "a.mdx",
            "<Tabs values={[{label: 'Car', value: 'c'}]}>\n"
            "<TabItem value='c'>$9</TabItem>\n</Tabs>",
            ["Car: $9"],
        ),
        ("a.html", "---\ntitle: A\n---\n<p>Open.{% comment %}No{% endcomment %}</p>", ["Open."]),
    ],
)
def test_a_generators_syntax_is_carried_out(write, name, source, expected):
    assert lines(outcomes(write({name: source}))[name]) == expected


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.mdx", "import Fee from './_includes/fee.md';\n\n<Fee />"),
        ("a.md", "{% include fee.md %}"),
        ("a.md", '{{% include "fee.md" %}}'),
        ("a.md", '--8<-- "_includes/fee.md"'),
    ],
)
def test_a_partial_is_part_of_its_page_and_no_page_itself(write, name, source):
    found = outcomes(write({name: source, "_includes/fee.md": "It is $9. {/* For now */}"}))
    assert lines(found[name]) == ["It is $9."]
    assert found["_includes/fee.md"].reason == "part of other pages"


@pytest.mark.parametrize("selector", ["3:3", "fee"])
def test_a_snippet_may_be_part_of_its_file(write, selector):
    whole = "Secret.\n# --8<-- [start:fee]\nIt is $9.\n# --8<-- [end:fee]\nSecret."
    found = outcomes(write({"a.md": f'--8<-- "b.py:{selector}"', "b.py": whole}))
    assert lines(found["a.md"]) == ["It is $9."]


def test_a_partial_cannot_reach_out_or_go_on_for_ever(write):
    pages = {
        "a.md": 'Open.\n\n--8<-- "../secret.md"\n\n--8<-- ".env"',
        "../secret.md": "Secret.",
        ".env": "Secret.",
        "loop.md": '--8<-- "loop.md"',
    }
    found = outcomes(write(pages))
    assert lines(found["a.md"]) == ["Open."]
    assert found["loop.md"].reason == "includes more than 100 files"


@pytest.mark.parametrize(
    "front",
    [
        "---\nunlisted: true\n---",
        "---\nsearch:\n  exclude: true\n...",
        "---\ndate: 2999-01-01 10:00:00 +0100\n---",
        "+++\nexpiryDate = 2001-01-01\n+++",
        "+++\n[_build]\nrender = 'never'\n+++",
        '{\n"draft": true\n}',
        '---json\n{"pagefind": false}\n---',
        "Title: Sale\nStatus: draft\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_front_matter_keeps_a_page_back(write, front, newline):
    [outcome] = outcomes(
        write({"a.md": f"\ufeff{front}\nHalf off.".replace("\n", newline)})
    ).values()
    assert not isinstance(outcome, Document)


@pytest.mark.parametrize(
    "project",
    [
        {"_drafts/a.md": "Half off."},
        {"sale/_index.md": "---\ncascade: {draft: true}\n---", "sale/a.md": "Half off."},
        {"mkdocs.yml": "x: !!python/name:a.b\nexclude_docs: |\n  sale/", "docs/sale/a.md": "Half."},
        {"_config.yml": "exclude: [notes]", "notes/a.md": "Half off."},
        {"_config.yml": "", "_notes/a.md": "Half off.", "vendor/a.md": "Half."},
        {"_config.yml": "defaults: [{scope: {path: a}, values: {published: no}}]", "a/b.md": "No."},
        {"a.mdx": '<head>\n<meta name="robots" content="noindex" />\n</head>\n\nHalf off.'},
        {"hugo.toml": "", "content/.keep": "", "archetypes/a.md": "Half off."},
    ],
)
def test_a_project_keeps_a_page_back(write, project):
    assert not any(isinstance(each, Document) for each in outcomes(write(project)).values())


def test_an_event_may_lie_in_the_future_where_dates_hold_nothing_back(write):
    folder = write({"mkdocs.yml": "", "docs/fair.md": "---\ndate: 2999-01-01\n---\nCome."})
    assert lines(outcomes(folder / "docs")["fair.md"]) == ["Come."]


@pytest.mark.parametrize(
    ("settings", "indexed", "path", "front", "address"),
    [
        ("", "", "guide/a.md", "", "guide/a"),
        ("", "", "guide/README.md", "", "guide/"),
        ("", "", "guide/a.md", "slug: b", "guide/b"),
        ("docusaurus.config.js", "docs", "docs/02-guide/01-a.mdx", "", "guide/a"),
        ("docusaurus.config.js", "docs", "docs/guide/a.md", "slug: /start", "start"),
        ("docusaurus.config.js", "", "docs/guide/a.md", "id: b", "docs/guide/b"),
        ("mkdocs.yml", "", "docs/01-a.md", "", "01-a/"),
        ("hugo.toml", "content", "content/Guide/a/index.md", "slug: b", "guide/b/"),
        ("astro.config.mjs", "", "src/content/docs/guide/a.mdx", "slug: start", "start/"),
        ("_config.yml", "", "_posts/2020-01-02-a.md", "", "2020/01/02/a.html"),
        ("_config.yml", "_docs", "_docs/a.md", "permalink: /help/start/", "start/"),
    ],
)
def test_markdown_is_cited_where_it_is_published(write, settings, indexed, path, front, address):
    folder = (
        write({settings or ".none": "collections: [docs]", path: f"---\n{front}\n---\nText."})
        / indexed
    )
    [page] = outcomes(folder).values()

    class Row:
        location, base_url, source_id = str(folder), "https://a.test/help/", 1
        path, link = page.url, page.route

    assert page_url(Row) == f"https://a.test/help/{address}"
