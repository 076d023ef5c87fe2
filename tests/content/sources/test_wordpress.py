"""Debian's own WordPress, on PHP's server and a MariaDB of its own. `make wordpress` runs these."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import httpx
import pytest

from tabside import TabsideError
from tabside.answers.assistant import Assistant
from tabside.answers.messages import AskRequest
from tabside.content.sources.read import read
from tabside.index.build import Indexer
from tabside.store.sources import ContentSource, SourceOptions
from tabside.store.store import Store

pytestmark = pytest.mark.wordpress

CONFIG = """<?php
define('DB_NAME', 'wp'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:{home}/db.sock'); $table_prefix = 'wp_';
define('WP_HOME', '{url}'); define('WP_SITEURL', '{url}');
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true);
if (!defined('ABSPATH')) define('ABSPATH', __DIR__ . '/');
require ABSPATH . 'wp-settings.php';
"""
PLUGIN = """<?php
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_http_request', fn() => new WP_Error('off', 'No requests leave a test.'));
add_filter('language_attributes', fn($a) => get_the_title() == 'Horario' ? 'lang="es-ES"' : $a);
"""
THEME = "<html <?php language_attributes(); ?>><?php wp_head(); the_content();"
POSTS = [
    {"post_title": f"Recipe {n}", "post_content": f"Recipe {n} needs {n + 10} grams of salt."}
    for n in range(130)
] + [
    {"post_title": "Fish & chips", "post_content": "Cod costs 9 euros.", "post_type": "page"},
    {"post_title": "Horario", "post_content": "De 9 a 5."},
    *({"post_title": s, "post_content": "Unseen.", "post_status": s} for s in ("draft", "private")),
    {"post_title": "Locked", "post_content": "Unseen.", "post_password": "sesame"},
]


@pytest.fixture(scope="module")
def wordpress(tmp_path_factory):
    home = tmp_path_factory.mktemp("wp")
    root = shutil.copytree("/usr/share/wordpress", home / "www", ignore_dangling_symlinks=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    url = f"http://{address}"
    for name, text in {
        "wp-config.php": CONFIG.format(home=home, url=url),
        "wp-content/mu-plugins/test.php": PLUGIN,
        "wp-content/themes/plain/index.php": THEME,
        "wp-content/themes/plain/style.css": "/* Theme Name: Plain */",
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)

    def php(code, first=""):
        script = f"<?php {first} $_SERVER['HTTP_HOST'] = '{address}'; require 'wp-load.php'; {code}"
        subprocess.run(["php"], input=script, text=True, cwd=root, check=True)

    def start(*command):
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)

    with ExitStack() as stack:
        options = ["--no-defaults", f"--datadir={home}/db", "--user=root"]
        subprocess.run(["mariadb-install-db", *options], check=True, capture_output=True)
        start(
            "mariadbd",
            *options,
            "--skip-networking",
            "--skip-grant-tables",
            f"--socket={home}/db.sock",
        )
        create = [
            "mariadb",
            "--no-defaults",
            f"--socket={home}/db.sock",
            "-e",
            "CREATE DATABASE wp",
        ]
        assert any(time.sleep(0.2) or not subprocess.run(create).returncode for _ in range(100))
        install = "wp_install('Cafe', 'owner', 'owner@example.org', true, '', 'a password');"
        php(f"require 'wp-admin/includes/upgrade.php'; {install}", "define('WP_INSTALLING', true);")
        php(
            f"""switch_theme('plain'); wp_delete_post(1, true); wp_delete_post(2, true);
            foreach (json_decode('{json.dumps(POSTS)}', true) as $post)
                wp_insert_post($post + ['post_status' => 'publish']);"""
        )
        start("php", "-S", address, "-t", root)
        for _ in range(100):
            with suppress(httpx.TransportError):
                httpx.get(url)
                break
            time.sleep(0.1)
        yield f"{url}/", php


def test_a_sync_follows_what_the_public_can_read(wordpress, tmp_path):
    url, php = wordpress
    store = Store(tmp_path)
    site = store.sites.ensure("default")

    def sync():
        return Indexer(store, site).run([ContentSource(url, SourceOptions(wordpress=True))])

    report = sync()
    assert (report.added, report.failed) == (132, [])
    assert [each.reason for each in report.skipped] == ["needs a password"]
    languages = {page.title: page.lang for page in store.pages.find(site)}
    assert (languages["Fish & chips"], languages["Horario"]) == ("en", "es")
    reply = Assistant(store).ask(site, AskRequest(question="How much salt does recipe 129 need?"))
    assert "139 grams" in reply.text

    php(
        """$id = fn($title) => get_posts(['title' => $title])[0]->ID;
        wp_delete_post($id('Recipe 1'), true); wp_trash_post($id('Recipe 2'));
        wp_update_post(['ID' => $id('Recipe 3'), 'post_status' => 'draft']);
        wp_update_post(['ID' => $id('Recipe 4'), 'post_password' => 'sesame']);
        wp_update_post(['ID' => $id('Recipe 5'), 'post_content' => 'It needs no salt.']);"""
    )
    report = sync()
    assert (report.removed, report.changed, report.unchanged, report.embedded) == (4, 1, 127, 1)


def test_another_kind_of_site_is_refused(host):
    host.files, host.policy = {}, ""
    with pytest.raises(TabsideError, match="no WordPress REST API"):
        list(read(host.url, SourceOptions(wordpress=True)))
