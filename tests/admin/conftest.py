import pytest
from admin.client import PASSWORD, Admin, running

FORM = """<html lang="en"><title>Contact</title><h1>Contact</h1><p>We answer within two days.</p>
<h2>Order a cake</h2><form><label>Name <input name="name"></label>
<label>Flavour <select name="flavour"><option>Lemon<option>Pistachio</select></label></form>"""
PAGES = {
    "hours.md": "# Opening hours\n\nThe bakery opens at 7 in the morning from Monday to Friday.",
    "bread.md": "# Bread\n\nA sourdough loaf costs 6 euros. We bake it every day.",
    "contact.html": FORM,
}


@pytest.fixture
def server(tmp_path):
    with running(tmp_path / "data", roots=(tmp_path / "site",)) as state:
        yield state


@pytest.fixture
def empty(server):
    """The owner, signed in."""
    server.store.accounts.add("ana", PASSWORD, None)
    return Admin(server, "ana")


@pytest.fixture
def admin(empty, write):
    """The same, with a small site indexed."""
    empty.post("/sources", kind="folder", location=str(write(PAGES)))
    assert empty.settle()["added"] == 3
    return empty
