import re

from admin.client import said

from tabside.settings import DEFAULT_THRESHOLD

PARKING = {"question": "Is there parking?", "answer": "Yes, four spaces behind the shop."}


def test_pages_in_other_languages_are_left_out(admin, write):
    write({"es.md": "---\nlang: es\n---\n# Horario\n\nAbrimos a las siete."})
    admin.post("/settings", languages="EN-gb")
    assert admin.settle()["skipped"] == [{"url": "es.md", "reason": "not in the site's languages"}]


def test_history_restores_settings_and_cards(admin):
    admin.post("/cards/new", **PARKING, status="published")
    admin.post("/cards/1/remove")
    admin.post("/settings", title="New", memory="yes")
    settings, deletion, addition = admin.store.history.all(admin.site)
    admin.post(f"/history/{deletion}")
    assert (admin.ask("Is there parking?")["text"], admin.site.settings.title) == (
        PARKING["answer"],
        "New",
    )
    admin.post(f"/history/{settings}")
    admin.post(f"/history/{addition}")
    assert (admin.store.cards.all(admin.site), admin.site.settings.title) == ({}, "")


def test_the_thresholds_placeholder_is_its_default(empty):
    [field] = re.findall(r'<input [^>]*name="threshold"[^>]*>', empty.read("/settings"))
    assert f'placeholder="{DEFAULT_THRESHOLD}"' in field


def test_the_admin_cannot_name_a_folder_as_a_model(admin, tmp_path):
    assert "listed models" in said(admin.post("/settings", writer=str(tmp_path)))
    assert "listed models" in said(admin.post("/embedding", embedding=str(tmp_path)))
