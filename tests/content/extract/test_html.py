import pytest

from tabside.content.extract import formats

PROSE = "<p>We repair every kind of bicycle, and most repairs are ready the next day.</p>"


def extract(html, selector=None):
    return formats.extract(html.encode(), "text/html", selector)


def lines(html, selector=None):
    sections = extract(html, selector).sections
    return [line for section in sections for block in section.blocks for line in block.lines]


def outline(html):
    return [(section.headings, section.anchor) for section in extract(html).sections]


def test_headings_nest_without_the_title_or_permalinks():
    html = """<title>Repairs | Spoke</title><h1>Repairs</h1><p>A.</p>
        <section id="comments"><h2>Comments<a href="#comments">¶</a></h2><p>B.</p>
        <h3><a name="disc"></a><a class="toc-backref" role="doc-backlink" href="#t">Disc</a></h3>
        <p>C.</p></section><h2 id="tyres">Tyres</h2><p>D.</p>"""
    assert extract(html).title == "Repairs"
    assert outline(html) == [
        ((), ""),
        (("Comments",), "comments"),
        (("Comments", "Disc"), "disc"),
        (("Tyres",), "tyres"),
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<details><summary>Do you deliver?</summary>Yes.</details>",
        "<dl><dt>Do you deliver?</dt><dd>Yes.</dd></dl>",
        "<p><strong>Do you deliver?</strong></p><p>Yes.</p>",
        "<p><b>Do you deliver?</b><br>Yes.</p>",
        '<button aria-controls="a">Do you deliver?</button><div id="a" hidden>Yes.</div>',
    ],
)
def test_a_question_heads_its_answer(html):
    assert (outline(html), lines(html)) == ([(("Do you deliver?",), "")], ["Yes."])


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<table><tr><td>Monday<td>9–5<tr><td>Sunday:<td>closed",
            ["Monday: 9–5", "Sunday: closed"],
        ),
        ("<dl><dt>Monday<dd>9–5<dt>Sunday<dd>closed", ["Monday: 9–5", "Sunday: closed"]),
        ("<table><tr><th>Plan<th>Price<tr><td>Basic<td>€9", ["Plan: Basic; Price: €9"]),
        ("<table><tr><td><th>Road<th>City<tr><th>Tune<td>€9<td>€7", ["Tune; Road: €9; City: €7"]),
        (
            """<table><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>month<th>year
            <tr><td rowspan=2>Basic<td>€9<td>€90<tr><td colspan=2>ask""",
            [
                "Plan: Basic; Price month: €9; Price year: €90",
                "Plan: Basic; Price month / Price year: ask",
            ],
        ),
        ("<table><tr><td><h2>Hi</h2><p>One.<td><p>Two.", ["One.", "Two."]),
        (
            "<ul><li>Tyres<ul><li>road<li>city</ul><li>Bells",
            ["Tyres", "road", "city", "Bells"],
        ),
        ("<pre>if x:\n    <span class=comment># y</span></pre>", ["if x:", "    # y"]),
        ("<p>1 Mill Lane<br>Ash&shy;ford</p>", ["1 Mill Lane", "Ashford"]),
    ],
)
def test_blocks_stay_readable(html, expected):
    assert lines(html) == expected


@pytest.mark.parametrize(
    "boilerplate",
    [
        "<nav>Home</nav>",
        '<div id="cookieBanner">We use cookies.</div>',
        f'<div class="comments-area">{PROSE * 5}</div>',
        "<aside>Our blog is ten years old.</aside>",
        '<ul><li><a href="a">One</a><li><a href="b">Two</a></ul>',
        '<p>Languages: <a href="en">en</a> | <a href="fr">fr</a></p>',
        '<p style="display:none">Thanks for writing.</p>',
        "<footer>© 2020–2026 Spoke</footer>",
    ],
)
def test_boilerplate_goes(boilerplate):
    assert lines(PROSE + boilerplate) == lines(PROSE)


@pytest.mark.parametrize(
    "name", ["menu", "cookies", "content-sidebar", "elementor-widget", "post tag-newsletter"]
)
def test_content_stays_whatever_its_box_is_called(name):
    assert lines(f'<div class="{name}">{PROSE}</div>') == lines(PROSE)


@pytest.mark.parametrize(
    "fact", ["Mon–Fri 9:00–17:00", "Call 01632 960123", "12 Mill Lane, Ashford", "Tune-up: €45"]
)
@pytest.mark.parametrize("tag", ["footer", "aside", "div"])
def test_facts_outside_the_content_stay(tag, fact):
    assert fact in lines(f"<main>{PROSE}</main><{tag}><p>{fact}</p></{tag}>")


def test_every_part_of_a_landing_page_stays():
    html = f"""<div class="hero"><p>Since 1990.</p></div><div class="story">{PROSE * 20}</div>
        <div class="offer"><h2>Hire</h2><p>Helmets are free.</p></div>"""
    assert {"Since 1990.", "Helmets are free."} < set(lines(html))


def test_a_selector_picks_the_content():
    assert lines(f'{PROSE}<div class="x"><p class="x">Only.</p></div>', ".x") == ["Only."]
    assert extract(PROSE, ".x").skip == "nothing matches the selector"


@pytest.mark.parametrize("charset", ["euc-kr", "utf-16", "utf-8-sig"])
def test_charsets(charset):
    page = formats.extract('<meta charset="euc-kr"><h1>주소</h1>'.encode(charset), "text/html")
    assert page.title == "주소"


def test_an_faq_beside_the_article_stays():
    faq = "<details><summary>Do you deliver?</summary>Yes.</details>"
    assert "Yes." in lines(f'<main><div class="entry-content">{PROSE}</div>{faq}</main>')


def test_promotion_after_a_dated_post_goes_but_its_standfirst_stays():
    standfirst = (
        "Why a chain wears out sooner in winter, and the three things to do about it each week."
    )
    html = f"""<meta property="article:published_time" content="2026-01-05">
        <div><h1>Chains</h1><p>{standfirst}</p></div><div class="text">{PROSE * 20}</div>
        <div class="box"><p>Support our writing.</p></div>"""
    assert lines(html) == [standfirst, *lines(PROSE * 20)]
