"""Two replicas behind nginx, on three Galera nodes. One of each is killed under load."""

import itertools
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import anyio
import httpx
import pytest
from admin.client import PASSWORD, Admin
from databases import UNPACKED, free_port
from faults.galera import galera
from faults.processes import contents, is_up, library, serving, until
from mcp import Client
from sqlalchemy import func, select

from tabside.store import schema
from tabside.store.store import Store

pytestmark = pytest.mark.mariadb

PAGES = 150
NGINX = """daemon off; master_process off; pid {home}/pid; events {{}}
http {{
  access_log off; client_body_temp_path {home}; proxy_temp_path {home};
  fastcgi_temp_path {home}; uwsgi_temp_path {home}; scgi_temp_path {home};
  upstream tabside {{ server {0}; server {1}; }}
  server {{
    listen 127.0.0.1:{port};
    location / {{ proxy_pass http://tabside; proxy_set_header Host $http_host; }}
  }}
}}"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        nodes = stack.enter_context(galera(home, "tabside"))
        addresses = [f"127.0.0.1:{node.port}" for node in nodes]
        # The replicas start on different nodes, so that their writes do clash.
        urls = [f"mariadb://root@{a}/tabside?nodes={addresses[2]}" for a in addresses[:2]]
        store = Store(home, f"mariadb://root@{addresses[2]}/tabside")
        store.accounts.add("ana", PASSWORD, None)
        log = stack.enter_context((home / "replicas.log").open("w"))
        replicas = [stack.enter_context(serving(url, "--root", home, stdout=log)) for url in urls]
        port, upstreams = free_port(), [each.url.removeprefix("http://") for each in replicas]
        (home / "nginx.conf").write_text(NGINX.format(*upstreams, home=home, port=port))
        command = [UNPACKED / "bin/nginx", "-c", home / "nginx.conf", "-e", home / "nginx.log"]
        stack.callback(stack.enter_context(subprocess.Popen(command)).kill)
        until(lambda: is_up(f"http://127.0.0.1:{port}"))
        yield SimpleNamespace(
            url=f"http://127.0.0.1:{port}", store=store, nodes=nodes, replicas=replicas, home=home
        )


def test_a_limit_is_shared(cluster):
    with httpx.Client(headers={"X-Forwarded-For": "203.0.113.9"}) as http:
        turns = itertools.islice(itertools.cycle(cluster.replicas), 122)
        codes = [http.get(f"{each.url}/api/v1/sites/default/forms").status_code for each in turns]
    assert codes == [200] * 120 + [429] * 2


def test_a_tab_on_one_replica_takes_calls_from_a_client_on_any(cluster):
    base = f"{cluster.replicas[0].url}/api/v1/sites/default/studio/tabs"
    code, secret = httpx.post(base).json().values()

    def be_the_tab():
        with httpx.Client(base_url=f"{base}/{code}", headers={"Secret": secret}, timeout=60) as tab:
            for _ in range(2):
                tab.post("wait")
                [(id, call)] = tab.post("claim").json().items()
                tab.post(f"results/{id}", json={"status": "done", "results": [call["name"]]})

    async def be_the_client():
        async with Client(f"{cluster.url}/mcp", mode="legacy") as client:
            await client.call_tool("pair_studio", {"code": code})
            return (await client.call_tool("clear", {})).structured_content

    threading.Thread(target=be_the_tab, daemon=True).start()
    assert anyio.run(be_the_client) == {"result": "clear"}


def test_no_acknowledged_write_is_lost_and_no_job_is_done_twice(cluster):
    store, admin, done = cluster.store, Admin(cluster, "ana"), threading.Event()
    (folder := cluster.home / "site").mkdir()
    for name, text in library(PAGES).items():
        (folder / name).write_text(text)
    admin.post("/sources", kind="folder", location="site")

    def vectors():
        with store.database.reading() as db:
            return db.scalar(select(func.count()).select_from(schema.vectors))

    def write_cards():
        acknowledged = []
        for number in itertools.takewhile(lambda _: not done.wait(0.1), itertools.count()):
            reply = admin.post("/cards/new", question=f"Card {number}", lang="en", status="draft")
            if reply.history and reply.url.path.endswith("/cards"):
                acknowledged.append(f"Card {number}")
        return acknowledged

    def ask():
        asking = itertools.takewhile(lambda _: not done.wait(0.3), itertools.count())
        return [
            admin.api("ask", question="What is on shelf 2 of room 17?").status_code for _ in asking
        ]

    with ThreadPoolExecutor() as pool:
        try:
            until(vectors)
            writing, asking = pool.submit(write_cards), pool.submit(ask)
            until(lambda: len(store.cards.all(admin.site)) > 2)
            with store.database.reading() as db:
                holder = db.scalar(select(schema.claims.c.holder))
            victim = next(each for each in cluster.replicas if holder.startswith(f"{each.pid}-"))
            survivor = 1 - cluster.replicas.index(victim)
            victim.kill()
            cluster.nodes[survivor].kill()
            before = vectors()
            assert before < 4 * PAGES
            until(lambda: not store.jobs.get(admin.site).pending, seconds=300)
        finally:
            done.set()

    job, cards = (
        store.jobs.get(admin.site),
        [c.question for c in store.cards.all(admin.site).values()],
    )
    assert (job.asked, job.served) == (1, 1)
    # A batch that was being committed as the replica died may land after `before` was counted.
    assert 0 < job.result["embedded"] <= 4 * PAGES - before
    texts, hashes = contents(store)
    assert len(texts) == len(set(texts)) == len(hashes) == 4 * PAGES
    assert len(writing.result()) > 10
    assert set(writing.result()) <= set(cards)
    assert len(cards) == len(set(cards))
    assert 500 not in asking.result()
    assert asking.result()[-1] == 200
