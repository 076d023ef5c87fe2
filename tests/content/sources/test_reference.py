"""The resolver is a fake, and each connection that passes the guard is led to loopback."""

import gzip
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import anyio
import httpx
import pytest

from tabside.content.sources.public import is_public
from tabside.content.sources.reference import LinkRefusedError, ReferenceReader

PUBLIC = "93.184.216.34"
HTML = {"Content-Type": "text/html"}
PAGE = b"<title>Bike</title><p>It weighs 9 kg.</p><script>document.write('planted')</script>"
REPLIES = {
    "/": (200, HTML, PAGE),
    "/moved": (302, {"Location": "/"}, b""),
    "/inward": (302, {"Location": "http://inner.test/"}, b""),
    "/file": (302, {"Location": "file:///etc/passwd"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/big": (200, HTML, b" " * 3_000_000),
    "/bomb": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(b" " * 50_000_000, 1)),
    "/zip": (200, {"Content-Type": "application/zip"}, b"PK"),
    "/slow": (200, HTML, b""),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = REPLIES[self.path]
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)
            while self.path == "/slow":
                self.wfile.write(b" ")
                time.sleep(0.1)

    def log_message(self, *_):
        pass


@pytest.fixture
def web():
    """`web.read(url)`, with the names in `web.dns`. `web.aimed` has where each request was sent."""

    class ToLoopback(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            sni = request.extensions["sni_hostname"]
            server.aimed.append((request.url.host, request.headers["Host"], sni))
            request.url = request.url.copy_with(
                scheme="http", host="127.0.0.1", port=server.server_port
            )
            return await super().handle_async_request(request)

    async def resolve(host):
        answers = server.dns.get(host, [[host]])
        return answers.pop(0) if len(answers) > 1 else answers[0]

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.aimed, server.dns = [], {"shop.test": [[PUBLIC]], "inner.test": [["10.0.0.1"]]}
        server.read = lambda url, seconds=30: anyio.run(
            ReferenceReader(resolve, ToLoopback, seconds).read, url
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_public_page_is_read_at_the_checked_address_without_its_scripts(web):
    url, page = web.read("https://user:pass@shop.test/moved")
    assert (url, page.title) == ("https://shop.test/", "Bike")
    assert [line for s in page.sections for b in s.blocks for line in b.lines] == [
        "It weighs 9 kg."
    ]
    assert web.aimed == [(PUBLIC, "shop.test", "shop.test")] * 2


def test_no_kind_of_private_address_is_public():
    private = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
        255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1
        ::127.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1"""
    assert [address for address in private.split() if is_public(address)] == []
    assert is_public(PUBLIC)
    assert is_public("2606:2800:220:1::1")


@pytest.mark.parametrize("answers", [["127.0.0.1"], [PUBLIC, "::1"], []])
def test_every_address_of_a_name_must_be_public(web, answers):
    web.dns["shop.test"] = [answers]
    with pytest.raises(LinkRefusedError, match="not a public one"):
        web.read("http://shop.test/")
    assert web.aimed == []


def test_a_name_that_turns_private_is_not_followed(web):
    web.dns["shop.test"] = [[PUBLIC], ["127.0.0.1"]]
    with pytest.raises(LinkRefusedError, match="not a public one"):
        web.read("http://shop.test/moved")
    assert len(web.aimed) == 1


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ftp://shop.test/", "Only http and https"),
        ("http://[::1]/", "not a public one"),
        ("http://shop.test/inward", "not a public one"),
        ("http://shop.test/file", "Only http and https"),
        ("http://shop.test/loop", "redirects too often"),
        ("http://shop.test/big", "too large"),
        ("http://shop.test/bomb", "too large"),
        ("http://shop.test/zip", "not a web page"),
    ],
)
def test_a_refusal_names_its_cause(web, url, cause):
    with pytest.raises(LinkRefusedError, match=cause):
        web.read(url)
    assert {address for address, *_ in web.aimed} <= {PUBLIC}


def test_a_page_that_trickles_in_is_given_up(web):
    with pytest.raises(LinkRefusedError, match="took too long"):
        web.read("http://shop.test/slow", seconds=0.5)
