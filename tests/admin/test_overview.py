import re


def test_the_overview_comes_from_counters(admin):
    for question in ("When does the bakery open?", "Are dogs allowed?"):
        admin.ask(question)
    admin.api("ask", question="Are cats allowed?", counted=False)
    for event in ("device", "device", "up"):
        admin.api("events", event=event)
    assert re.findall("<dd>(.*)</dd>", admin.read("")) == ["4", "75%", "100%", "3"]
