"""Every link, heading, repository path and source name in the Markdown pages exists."""

import re
from urllib.parse import urlsplit

import pytest
from docs.manual import PAGES, ROOT, blocks, code_spans, inline, tokens

REPOSITORY_PATH = re.compile(r"(?<![\w./-])(?:src/tabside|web|tests|examples|benchmarks)/[\w./-]+")


def anchors(page):
    """As GitHub makes them from the headings."""
    parsed = tokens(page)
    headings = [parsed[at + 1] for at, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", each.content.lower()).replace(" ", "-") for each in headings}


def links(page):
    """Each relative link's file and anchor, and its text if that is code."""
    parsed = inline(page)
    for at, token in enumerate(parsed):
        if token.type in ("link_open", "image"):
            url = urlsplit(token.attrs.get("href") or token.attrs["src"])
            if not url.scheme:
                target = ((ROOT / page).parent / url.path).resolve() if url.path else ROOT / page
                is_code = token.type == "link_open" and parsed[at + 1].type == "code_inline"
                yield target, url.fragment, parsed[at + 1].content if is_code else ""


def defines(source, name):
    keyword = rf"\b(def|class|function|interface|const) {name}\b"
    constant_or_method = rf"^{name} =|^  {name}\("
    return re.search(f"{keyword}|{constant_or_method}", source, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor, _ in links(page):
        assert target.exists()
        if anchor:
            assert anchor in anchors(target.relative_to(ROOT).as_posix()), target


@pytest.mark.parametrize("page", PAGES)
def test_named_repository_paths_exist(page):
    text = "\n".join([*code_spans(page), *(b.text for b in blocks(page) if b.language == "sh")])
    paths = [path for path in REPOSITORY_PATH.findall(text) if "NAME" not in path]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_architecture_names_what_the_linked_files_define():
    named = [
        (target, name)
        for target, _, code in links("CONTRIBUTING.md")
        if code and target.suffix in (".py", ".ts")
        for name in code.split(".")
    ]
    assert len(named) > 30
    assert [each for each in named if not defines(each[0].read_text("utf-8"), each[1])] == []


def test_the_contents_list_every_page():
    listed = {target for target, _, _ in links("docs/index.md")}
    assert set(ROOT.glob("docs/**/*.md")) - listed == {ROOT / "docs/index.md"}
