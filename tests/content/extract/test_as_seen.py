"""HTML is read as a visitor sees it."""

import pytest
from conftest import lines

from tabside.content.extract import formats
from tabside.content.extract.page import SCRIPTED

LONG = "The ferry leaves from the north pier, and takes cars of any length. " * 6


def read(html):
    return lines(formats.extract(f"<main>{html}</main>".encode(), "text/html"))


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Now $7<sup>50</sup> each", "Now $7.50 each"),
        ("<sup>£</sup><span>1,200</span><sup>95</sup>", "£1,200.95"),
        ('7<span class="price-cents">50</span> €', "7.50 €"),
        ("$80<sup>2</sup>, or 2<sup>32</sup> and 2<sup>k</sup>", "$80², or 2³² and 2^k"),
        ('For 30<sup><a href="#n1">1</a></sup> days', "For 30 days"),
        ('Now only <a href="/p">$7.<sup>50</sup></a>', "Now only $7.50"),
        ("CHF 7<small>50</small> or €1.200<sup>50</sup>", "CHF 7.50 or €1.200,50"),
        ("Use <b>Word</b><b>Press</b> now", "Use WordPress now"),
        ('<span class="a">Reser</span><span class="a b">ve</span>', "Reserve"),
        ("The 1<sup>st</sup> of H<sub>2</sub>O", "The 1st of H2O"),
        ("It costs <s>$9</s> $5", "It costs $5"),
        ('It costs <span style="text-decoration: line-through">$9</span> $5', "It costs $5"),
        ("<span>Monday</span><span>9–5</span>", "Monday 9–5"),
        ('<span class="n">from</span><span class="v">noon</span>', "from noon"),
        ("<span>T</span><span>he</span> <code><span>ab</span><span>C</span></code>", "The abC"),
        ('Write to <span data-cfemail="1071507273">[email protected]</span>', "Write to a@bc"),
    ],
)
def test_drawn_text_keeps_its_meaning(html, text):
    assert read(f"<p>{html}</p>") == [text]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<svg aria-label="Extra"></svg>', "Extra"),
        ("<svg><title>No</title></svg>", "No"),
        ('<svg></svg><span class="sr-only">Missing</span>', "Missing"),
        ('<i class="bi bi-check-lg"></i>', "✓"),
        ('<svg class="lucide lucide-x mx-auto"></svg>', "✗"),
        ('<span class="material-icons">close</span>', "✗"),
        ('<img src="/i/tick.png"> on Sundays', "✓ on Sundays"),
        ('<i class="fa-x-twitter inset-x-px"></i> Five', "Five"),
        ('<svg><use xlink:href="#check2"/></svg>', "✓"),
        ('<img class="emoji" alt="❌"> at night', "✗ at night"),
    ],
)
def test_an_icon_that_states_a_fact_is_written_out(cell, text):
    table = f"<table><tr><th>Deck<th>Lift<tr><td>Upper<td>{cell}</table>"
    assert read(table) == [f"Deck: Upper; Lift: {text}"]


def test_a_struck_cell_leaves_the_others_in_their_columns():
    table = '<table><tr><th>Was<th>Now<tr><td class="line-through">$9<td>$5</table>'
    assert read(table) == ["Now: $5"]


@pytest.mark.parametrize("name", ["car-sharing", "related-conditions", "consent", "tags", "modal"])
def test_inside_main_the_author_is_trusted(name):
    assert "Ask the crew." in read(
        f'<article><p>{LONG * 3}</article><p class="{name}">Ask the crew.'
    )


@pytest.mark.parametrize(
    "html",
    [
        '<div class="share">Share: <a href="https://x.test">Post</a></div>',
        '<div id="comments"><p>I think that it is free on Sundays.</p></div>',
        *(f'<p class="{name}">Gone.</p>' for name in ("hidden", "d-none", "is-hidden stable")),
        '<p class="hidden print:block">Gone.</p>',
        '<p style="color: red; DISPLAY :none">Gone.</p>',
        "<p data-pagefind-ignore>Gone.</p>",
        '<button>Send</button><p class="hidden">Thank you.</p>',
    ],
)
def test_what_no_visitor_reads_as_content_goes(html):
    assert read(f"<p>We sail daily.</p>{html}") == ["We sail daily."]


@pytest.mark.parametrize("name", ["hidden md:block", "d-none d-lg-flex", "hidden-xs", "collapse"])
def test_what_shows_at_some_width_or_on_a_click_stays(name):
    assert read(f'<p class="{name}">We sail daily.</p>') == ["We sail daily."]


@pytest.mark.parametrize(
    "tabs",
    [
        """<ul role="tablist"><li role="tab">Car<li role="tab">Van</ul>
        <div><div role="tabpanel">{0}</div><div role="tabpanel" hidden>{1}</div></div>""",
        """<div role="tablist"><a href="#v">Van</a><a href="#c">Car</a></div>
        <section id="c">{0}</section><section id="v" class="hidden">{1}</section>""",
        """<div class="tabbed-set"><div class="tabbed-labels"><label>Car</label><label>Van</label>
        </div><div class="tabbed-block">{0}</div><div class="tabbed-block">{1}</div></div>""",
        """<label class="sd-tab-label">Car</label><div>{0}</div>
        <label class="sd-tab-label">Van</label><div>{1}</div>""",
    ],
)
def test_a_tab_keeps_its_label(tabs):
    found = read(tabs.format("<p>It is $9.</p>", f"<p>{LONG}</p>") + "<p>Book ahead.</p>")
    assert found == ["Car: It is $9.", f"Van > {LONG.strip()}", "Book ahead."]


def test_an_accordions_question_ends_with_its_answer():
    html = """<h3><button aria-expanded="false" aria-controls="a">Dogs</button></h3>
        <div id="a" hidden>On a lead.</div><p>We sail daily.</p>"""
    assert read(html) == ["Dogs > On a lead.", "We sail daily."]


@pytest.mark.parametrize(
    "html",
    [
        "<pre><div><div>cd app</div></div><div><div>make 1</div></div></pre>",
        '<pre><span class="line">cd app</span><span class="line">make 1</span></pre>',
        '<pre><span class="ln">1</span>cd app\n<span style="user-select:none">2</span>make 1</pre>',
        "<table><tr><td><pre>1\n2</pre><td><pre>cd app\nmake 1</pre></table>",
        '<table><tr><th><tr><td class="linenos"><pre>1</pre><td><pre>cd app\nmake 1</pre></table>',
    ],
)
def test_code_has_its_lines_and_not_their_numbers(html):
    assert read(html) == ["cd app", "make 1"]


def test_links_stay_if_they_are_what_was_promised():
    links = '<ul><li><a href="a">Oban</a><li><a href="b">Mull</a></ul>'
    assert read(f"<p>We call at these ports:</p>{links}")[1:] == ["Oban", "Mull"]
    assert read(f"<p>We sail daily.</p><h2>See also</h2>{links}") == ["We sail daily."]


def test_a_page_that_a_script_draws_is_named():
    shell = b'<div id="root">One moment</div><script src="a.js"></script>'
    assert formats.extract(shell, "text/html").skip == SCRIPTED
    assert formats.extract(shell.replace(b"One moment", LONG.encode()), "text/html").sections
