import pytest

from tabside.admin.widget_check import check_pages
from tabside.answers.context import SiteContext
from tabside.store.store import Store

SERVER = "https://ask.example"
TAG = f'<script src="{SERVER}/tabside.js?site=shop" data-site="shop" nonce="n" async></script>'


@pytest.mark.parametrize(
    ("markup", "policy", "problem"),
    [
        (TAG, "", ""),
        (TAG, "default-src 'none'; script-src *.example; frame-src https:", ""),
        (TAG, f"script-src 'nonce-n' 'strict-dynamic'; child-src {SERVER}", ""),
        (f"<!-- {TAG} -->", "", "It has no Tabside script"),
        (TAG.replace("ask.", "old."), "", "Its script comes from https://old.example"),
        (TAG.replace('data-site="shop"', ""), "", "Its script has data-site “default”"),
        (TAG, "default-src 'self'", f"Add {SERVER} to script-src"),
        (TAG, f"default-src 'self'; script-src {SERVER}", f"Add {SERVER} to frame-src"),
        (TAG, f"script-src 'strict-dynamic' {SERVER}", "needs a nonce"),
    ],
)
def test_it_says_what_keeps_the_widget_from_loading(tmp_path, host, markup, policy, problem):
    host.files, host.policy = {"/": ("text/html", markup)}, policy
    store = Store(tmp_path)
    site = store.sites.configure(store.sites.ensure("shop"), {"origins": [host.url]})
    [check] = check_pages(SiteContext(store, None, site, None), SERVER)
    assert problem in check.problem
    assert bool(problem) == bool(check.problem)
