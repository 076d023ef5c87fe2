"""A real three-node Galera cluster on loopback."""

import shutil
from contextlib import ExitStack, contextmanager

from databases import UNPACKED, Node, free_port
from faults.processes import until


def _start(home, ports):
    *others, own = (f"127.0.0.1:{port}" for port in ports)
    provider = f"gmcast.listen_addr=tcp://{own};ist.recv_addr=127.0.0.1:{free_port()}"
    return Node(
        home / str(len(others)),
        f"--wsrep-provider={UNPACKED}/root/usr/lib/galera/libgalera_smm.so",
        f"--wsrep-provider-options={provider};gcache.size=32M",
        f"--wsrep-cluster-address=gcomm://{','.join(others)}",
        f"--wsrep-node-address={own}",
        *("--wsrep-on", "--wsrep-sst-method=copied", "--wsrep-sst-auth=root:unused"),
        *("--binlog-format=ROW", "--innodb-autoinc-lock-mode=2"),
    )


def _is_synced(node):
    return node.run("SHOW STATUS LIKE 'wsrep_local_state_comment'")[0][1] == "Synced"


@contextmanager
def galera(home, database):
    ports = [free_port() for _ in range(3)]
    with ExitStack() as stack:
        first = _start(home, ports[:1])
        stack.callback(first.kill)
        until(lambda: _is_synced(first))
        first.url(database)
        first.process.terminate()
        first.process.wait()
        for number in "12":
            shutil.copytree(home / "0", home / number)
        nodes = []
        for size in (1, 2, 3):
            nodes.append(_start(home, ports[:size]))
            stack.callback(nodes[-1].kill)
            until(lambda: all(map(_is_synced, nodes)))
        yield nodes
