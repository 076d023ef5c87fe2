"""The widget's main paths in Firefox, on a host page of another site."""

import os
import shutil
import sys

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.slow

PAGES = {"plans.md": "# Plans\n\n| Plan | Price |\n|---|---|\n| Solo | $4 |\n| Team | $11 |"}
QUESTION = "How much is the Team plan?"
BLOCK_ALL_COOKIES = 2


@pytest.fixture
def visit(host):
    """`visit(server, **preferences)` gives a Firefox that is inside the open panel."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    path = os.pathsep.join([os.environ["PATH"], f"{sys.prefix}/gecko/bin"])
    if not (program and (driver := shutil.which("geckodriver", path=path))):
        pytest.skip("Firefox or geckodriver is not installed; `make firefox` installs them")
    started = []

    def visit(server, preferences=()):
        options = webdriver.FirefoxOptions()
        options.binary_location = program
        options.add_argument("--headless")
        # Only loopback can then be reached.
        for name, value in {"network.dns.disabled": True, **dict(preferences)}.items():
            options.set_preference(name, value)
        started.append(firefox := webdriver.Firefox(options, webdriver.FirefoxService(driver)))
        firefox.implicitly_wait(90)
        tag = f'<script src="{server.url}/tabside.js" async></script>'
        host.files, host.policy = {"/": ("text/html", f'<html lang="en">{tag}<h1>Host</h1>')}, ""
        firefox.get(host.url)
        find(widget(firefox), ".launcher").click()
        enter_panel(firefox)
        return firefox

    yield visit
    for firefox in started:
        firefox.quit()


def find(parent, selector):
    return parent.find_element("css selector", selector)


def widget(firefox):
    return find(firefox, "tabside-widget").shadow_root


def enter_panel(firefox):
    firefox.switch_to.frame(find(widget(firefox), "iframe"))


def ask(firefox, question):
    field = find(firefox, "textarea")
    WebDriverWait(firefox, 30).until(lambda _: field.is_displayed())
    field.send_keys(question)
    field.send_keys(Keys.ENTER)


def test_it_answers_refuses_and_keeps_the_conversation(visit, serve):
    firefox = visit(serve(PAGES))
    ask(firefox, QUESTION)
    assert find(firefox, "td mark").text == "$11"
    assert "/pages/1/plans.md" in find(firefox, "article a").get_attribute("href")
    ask(firefox, "Who painted the Mona Lisa?")
    assert "couldn’t find" in find(firefox, "article + article[data-state=done]").text
    firefox.refresh()
    enter_panel(firefox)
    assert QUESTION in find(firefox, "article").get_attribute("textContent")


def test_it_answers_with_storage_blocked(visit, serve):
    firefox = visit(serve(PAGES), {"network.cookie.cookieBehavior": BLOCK_ALL_COOKIES})
    ask(firefox, QUESTION)
    assert find(firefox, "td mark").text == "$11"


def test_it_searches_on_the_device(visit, serve):
    firefox = visit(serve(PAGES, privacy="device"))
    find(firefox, '[data-action="accept-search"]').click()
    ask(firefox, QUESTION)
    assert find(firefox, "td mark").text == "$11"
