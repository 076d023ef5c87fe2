"""Whether a site's public pages load the widget, as far as their markup and headers tell."""

from contextlib import closing
from dataclasses import dataclass
from fnmatch import fnmatch

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tabside.answers.context import SiteContext
from tabside.content.extract.charset import decode
from tabside.content.extract.dom import attribute
from tabside.content.extract.formats import BINARY
from tabside.content.sources import urls
from tabside.content.sources.fetch import FetchedPage, Fetcher, FetchError
from tabside.network import is_loopback_origin

_MAX_PAGES = 5
_TIMEOUT_SECONDS = 5
# Each directive, then those that a browser falls back on.
_DIRECTIVES = (
    ("script-src-elem", "script-src", "default-src"),
    ("frame-src", "child-src", "default-src"),
)


@dataclass(frozen=True, slots=True)
class PageCheck:
    url: str
    problem: str
    """Empty if the page loads the widget."""


def check_pages(
    context: SiteContext, server: str | None, public_only: bool = False
) -> list[PageCheck]:
    """Checks the home pages and a few others. `server` is this server's origin, if known."""
    store, site = context.store, context.site
    homes = [source.address for source in store.sites.sources(site) if source.address]
    homes += [f"{origin}/" for origin in site.settings.origins]
    pages = [p.url for p in store.pages.find(site, limit=50) if p.published and p.source.address]
    pages = [url for url in pages if urls.suffix(url) not in (*BINARY, ".txt", ".md")]
    chosen = list({urls.identity(url): url for url in [*homes, *pages]}.values())[:_MAX_PAGES]
    public_only = public_only or any(each.options.public_only for each in store.sites.sources(site))
    with closing(Fetcher(0, public_only, _TIMEOUT_SECONDS, retries=False)) as fetcher:
        return [PageCheck(url, _problem(context, server, fetcher, url)) for url in chosen]


def _problem(context: SiteContext, server: str | None, fetcher: Fetcher, url: str) -> str:
    try:
        reply = fetcher.follow(url)
    except FetchError as error:
        return f"It could not be fetched: {error}."
    if reply.status != 200:
        return f"It answers HTTP {reply.status}."
    tree = LexborHTMLParser(decode(reply.body, reply.headers.get("content-type", "")))
    if not (tag := tree.css_first('script[src*="tabside.js"]')):
        return "It has no Tabside script. Paste the snippet into it, unless a tag manager adds it."
    script = urls.origin(urls.normalise(attribute(tag, "src"), reply.url) or reply.url)
    origin, name = urls.origin(reply.url), attribute(tag, "data-site") or "default"
    if (
        server
        and script != server
        and not (is_loopback_origin(script) and is_loopback_origin(server))
    ):
        return f"Its script comes from {script}, and this server is {server}."
    if name != context.site.name:
        return f"Its script has data-site “{name}”, and this site is “{context.site.name}”."
    if is_loopback_origin(script) and not is_loopback_origin(origin):
        return f"Its script comes from {script}, which visitors cannot reach."
    if (
        origin.startswith("https:")
        and script.startswith("http:")
        and not is_loopback_origin(script)
    ):
        return "It is an https page, so browsers block a script that comes over http."
    if origin not in context.store.sites.origins(context.site) and not is_loopback_origin(origin):
        return f"It is served from {origin}, which is not among the allowed origins."
    return _policy_problem(reply, tree, tag, script)


def _policy_problem(
    reply: FetchedPage, tree: LexborHTMLParser, tag: LexborNode, script: str
) -> str:
    metas = tree.css('meta[http-equiv="content-security-policy" i]')
    policies = reply.headers.get_list("content-security-policy", split_commas=True)
    for policy in [*policies, *(attribute(meta, "content") for meta in metas)]:
        parts = filter(None, map(str.split, reversed(policy.split(";"))))
        directives = {name.lower(): sources for name, *sources in parts}
        for names in _DIRECTIVES:
            if not (name := next((each for each in names if each in directives), None)):
                continue
            sources, is_script = directives[name], names is _DIRECTIVES[0]
            if is_script and f"'nonce-{attribute(tag, 'nonce')}'" in sources:
                continue
            if is_script and "'strict-dynamic'" in sources:
                return f"Its Content-Security-Policy needs a nonce on the script, by {name}."
            if not any(_allows(source, script, urls.origin(reply.url)) for source in sources):
                wanted = "script-src" if is_script else "frame-src"
                return f"Its Content-Security-Policy blocks the widget. Add {script} to {wanted}."
    return ""


def _allows(source: str, script: str, page: str) -> bool:
    scheme, _, host = script.partition("://")
    if source in ("*", f"{scheme}:", "http:") or (source == "'self'" and script == page):
        return True
    named_scheme, _, named = source.lower().rpartition("://")
    named = named.partition("/")[0]
    matches = fnmatch(host, named) or fnmatch(host, named.removesuffix(":*"))
    return matches and named_scheme in ("", "http", scheme)
