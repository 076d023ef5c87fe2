"""Stores for tests. With TEST_DATABASE=mariadb they are on a real server that the run starts."""

import atexit
import hashlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import pymysql

from tabside.store.store import Store

ON_MARIADB = os.environ.get("TEST_DATABASE") == "mariadb"
UNPACKED = Path(sys.prefix, "mariadb")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Node:
    def __init__(self, home, *options):
        self.port = free_port()
        (home / "mysql").mkdir(parents=True, exist_ok=True)
        self.process = subprocess.Popen(
            [
                *(UNPACKED / "bin/mariadbd", "--no-defaults", "--user=root", "--skip-grant-tables"),
                *(f"--basedir={UNPACKED}/root/usr", f"--datadir={home}", f"--socket={home}/s"),
                *("--bind-address=127.0.0.1", f"--port={self.port}", f"--log-error={home}/log.err"),
                *("--innodb-log-file-size=16M", "--innodb-flush-log-at-trx-commit=2", *options),
            ],
            stderr=subprocess.DEVNULL,
            # Where Galera finds the script that joins a node.
            env={"PATH": f"{Path(__file__).parent}/faults:{os.defpath}"},
        )
        for _ in range(600):
            assert self.process.poll() is None, (home / "log.err").read_text()
            with suppress(pymysql.OperationalError):
                self.run("SELECT 1 FROM information_schema.TABLES LIMIT 1")
                return
            time.sleep(0.1)
        raise TimeoutError

    def run(self, statement):
        with pymysql.connect(host="127.0.0.1", port=self.port, user="root", autocommit=True) as db:
            (cursor := db.cursor()).execute(statement)
            return cursor.fetchall()

    def url(self, name):
        self.run(f"CREATE DATABASE IF NOT EXISTS {name}")
        return f"mariadb://root@127.0.0.1:{self.port}/{name}"

    def kill(self):
        self.process.kill()
        self.process.wait()


@cache
def mariadb():
    home = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, home)
    node = Node(home, "--max-connections=1000")
    atexit.register(node.kill)
    return node


def database_url(data):
    if ON_MARIADB:
        return mariadb().url("t" + hashlib.sha256(bytes(data)).hexdigest()[:12])
    data.mkdir(parents=True, exist_ok=True)
    return f"sqlite:///{data}/tabside.db"


def open_store(data):
    return Store(data, database_url(data))
