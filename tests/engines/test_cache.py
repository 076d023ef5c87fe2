import random

import pytest

pytestmark = pytest.mark.slow

PART = 8 * 2**20
CONTENT = random.Random(0).randbytes(2 * PART + 1000)


@pytest.fixture
def file(stage):
    return stage.offer(CONTENT)


def download(tab, *files):
    return tab.evaluate("files => download(files)", list(files))


def is_stored(tab, file):
    return tab.evaluate("file => isStored([file])", file)


def test_a_file_is_downloaded_once_and_can_be_forgotten(stage, profile, tab, file):
    assert not is_stored(tab, file)
    assert download(tab, file) == [file["sha256"]]
    later = stage.open(profile)
    assert is_stored(later, file)
    assert download(later, file) == [file["sha256"]]
    assert stage.downloads == [0]
    later.evaluate("async () => { await forget(); await forget(); }")
    assert not is_stored(later, file)


def test_a_file_is_kept_without_create_writable(stage, profile, tab, file):
    """As in Safari before 26."""
    tab.evaluate("delete FileSystemFileHandle.prototype.createWritable")
    assert download(tab, file) == [file["sha256"]]
    assert download(stage.open(profile), file) == [file["sha256"]]
    assert stage.downloads == [0]


def test_progress_covers_all_files(stage, tab, file):
    files = [file, stage.offer(b"tokenizer", "second")]
    steps = tab.evaluate(
        """async files => {
            const steps = [];
            await download(files, undefined, (...step) => steps.push(step));
            return steps;
        }""",
        files,
    )
    total = len(CONTENT) + len(b"tokenizer")
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == ([0, total], [total, total])


@pytest.mark.parametrize("wrong", [CONTENT[:-1] + b"?", CONTENT + b"?"], ids=["changed", "longer"])
def test_a_corrupt_file_is_not_kept(stage, tab, file, wrong):
    stage.offer(wrong)
    assert download(tab, file)["error"] == "corrupt"
    assert not is_stored(tab, file)
    stage.offer(CONTENT)
    assert download(tab, file) == [file["sha256"]]
    assert stage.downloads == [0, 0]


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_broken_download_resumes(stage, tab, file, honours_ranges):
    stage.honours_ranges, stage.cut_at = honours_ranges, 2 * PART - 1
    tab.page.expose_function("cut", stage.may_cut.set)
    result = tab.evaluate(
        "([file, after]) => download([file], undefined, loaded => loaded > after && cut())",
        [file, PART],
    )
    assert result["error"] == "download"
    assert not is_stored(tab, file)
    stage.cut_at = None
    assert download(tab, file) == [file["sha256"]]
    assert stage.downloads == [0, PART]


def test_a_missing_file_is_named(tab, file):
    assert download(tab, file | {"url": "/gone"}) == {
        "error": "download",
        "message": "Could not get /gone: the server answered 404",
    }


def test_an_aborted_download_resumes(stage, tab, file):
    result = tab.evaluate(
        """([file, after]) => {
            const stop = new AbortController();
            return download([file], stop.signal, loaded => loaded > after && stop.abort());
        }""",
        [file, PART],
    )
    assert result["error"] == "AbortError"
    assert not is_stored(tab, file)
    assert download(tab, file) == [file["sha256"]]
    assert stage.downloads == [0, PART]


def test_two_tabs_share_one_download(stage, profile, tab, file):
    tabs = [tab, stage.open(profile)]
    for each in tabs:
        each.evaluate("file => { window.result = download([file]) }", file)
    assert [each.evaluate("result") for each in tabs] == [[file["sha256"]]] * 2
    assert stage.downloads == [0]


def test_a_full_quota_leaves_the_file_in_memory(stage, profile, tab, file):
    origin = f"http://127.0.0.1:{stage.server_port}"
    tab.page.goto(f"{origin}/frame.html")
    devtools = profile.new_cdp_session(tab.page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": PART * 1.5})
    assert download(tab.page, file) == [file["sha256"]]
    assert not is_stored(tab.page, file)


def test_blocked_storage_leaves_the_file_in_memory(tab, file):
    tab.evaluate(
        """() => {
            const refuse = () => Promise.reject(new DOMException("Blocked", "SecurityError"));
            navigator.storage.getDirectory = navigator.locks.request = refuse;
        }"""
    )
    assert download(tab, file) == [file["sha256"]]
    assert not is_stored(tab, file)
    tab.evaluate("forget()")


def test_a_file_that_cannot_be_held_is_a_storage_fault(tab, file):
    # A stand-in for a browser out of memory, whose blobs fail only when they are read.
    tab.evaluate(
        """() => {
            Blob.prototype.__proto__.arrayBuffer = () =>
                Promise.reject(new DOMException("", "NotReadableError"));
        }"""
    )
    assert download(tab, file)["error"] == "storage"
