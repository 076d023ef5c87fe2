"""The manual's command lines and settings are those of the real command."""

import re

import pytest
from docs.manual import (
    CLI,
    PAGES,
    ROOT,
    blocks,
    code_spans,
    find_command,
    shell_commands,
    table_rows,
)

from tabside.models import catalogue
from tabside.settings import DEFAULT_THRESHOLD, MODEL_ROLES, NO_WRITER, Settings

EXAMPLES = [
    pytest.param(arguments, id=f"{block.page}: {' '.join(arguments)}")
    for block in blocks()
    for arguments in shell_commands(block, "tabside")
    if "--help" not in arguments
]


def options_of(command):
    names = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return {name for name in names if name.startswith("--")}


def all_commands(command=CLI, path="tabside"):
    if not hasattr(command, "commands"):
        return {path: command}
    found = {}
    for name, each in command.commands.items():
        found |= all_commands(each, f"{path} {name}")
    return found


def changed_settings(changes):
    pairs = (change.split("=", 1) for change in changes)
    return Settings().with_changes(
        {name: Settings.parse_value(name, value) for name, value in pairs}
    )


@pytest.mark.parametrize("arguments", EXAMPLES)
def test_a_command_line_parses(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # `--root` takes only a folder that exists.
    (tmp_path / "public").mkdir()
    command, rest = find_command(arguments)
    assert command in all_commands().values()
    values = command.make_context(command.name, rest).params

    if command.name == "settings":
        values = changed_settings(values["changes"] or ()).model_dump()
    models = [values.get(option) for option in (*MODEL_ROLES, "embedding", "base")]
    # The user's own model is named by a path, or is a folder that `tabside tune` wrote.
    own = {NO_WRITER, "model", "my-studio"}
    named = {name for name in (*models, *(values.get("names") or ())) if name and "/" not in name}
    assert named - own <= {profile.name for profile in catalogue.profiles()}


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_settings_in_sentences_exist(page):
    every_option = set().union(*map(options_of, [CLI, *all_commands().values()]))
    for span in code_spans(page):
        options = set(re.findall(r"--[\w-]+", span)) - {"--help"}
        if span.startswith("tabside "):
            command, rest = find_command(span.split()[1:])
            assert options <= options_of(command), span
            if command.name == "settings":
                changed_settings(word for word in rest if word[0].islower())
        elif span.startswith("--"):
            assert options <= every_option, span
        elif re.fullmatch(r"[a-z_]+=[\w.]+", span) and not span.endswith(("True", "False")):
            changed_settings([span])


def test_the_reference_has_every_command_and_option():
    text = (ROOT / "docs/reference/commands.md").read_text("utf-8")
    commands = all_commands()
    assert [name for name in commands if not re.search(f"`{name}[ `]", text)] == []
    options = set().union(*map(options_of, commands.values()))
    assert options - set(re.findall(r"--[\w-]+", text)) == {"--keep"}


def test_the_reference_has_every_setting_with_its_default():
    rows = table_rows("docs/reference/settings.md", "Name")
    documented = [f"{name}={default}".replace("`", "") for name, _, default in rows]
    assert {each.partition("=")[0] for each in documented} == set(Settings.model_fields)
    assert changed_settings(documented) == Settings(threshold=DEFAULT_THRESHOLD)


def test_the_reference_has_every_model_with_its_size():
    rows = {row[0].split("`")[1]: row for row in table_rows("docs/reference/models.md", "Profile")}
    listed = [profile for profile in catalogue.profiles() if not profile.name.endswith("-f32")]
    assert set(rows) == {profile.name for profile in listed}
    for profile in listed:
        name, job, _, size, *_ = rows[profile.name]
        assert ("†" not in name, job) == (profile.tested, profile.job)
        assert not profile.files or f"{profile.megabytes:,} MB" in size
