"""What programs may rely on. `data/public/` lists it; a release may add to that, and no more."""

import inspect

import pytest

import manual
import surface

PRINTED_BY = {
    "Solution": "solve",
    "Reach": "reach",
    "Replay": "replay",
    "Paths": "paths",
    "Layers": "layers",
    "Distances": "distances",
    "Hubs": "hubs",
    "Components": "components",
    "Map": "map",
    "Info": "info",
    "Verification": "verify",
    "Export": "export",
}
"""The results that have `to_dict()` and an attribute for each JSON key of a command."""


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    return surface.facts(tmp_path_factory.mktemp("surface"))


def test_every_promised_name_argument_flag_key_and_route_is_there(facts):
    assert sorted(surface.pinned() - facts) == []


def test_nothing_is_public_by_accident(facts):
    assert sorted(facts - surface.pinned()) == []


def documented_keys(command):
    """Those in the command's row, with those of any command of which it says "Those of"."""
    if command == "stress":
        return {key for entry in manual.entries("contests.md", only="JSON") for key in entry.words}
    rows = manual.entries("commands.md", only="JSON keys")
    keys = manual.words_about(command, rows)
    for row in rows:
        if command in row.subjects and row.cells[-1].strip().startswith("Those of"):
            keys |= documented_keys(manual.spans(row.cells[-1])[0])
    return keys


def is_documented(command, path):
    first, *inner = path
    if command == "explore" and inner:  # each part is another command's object
        return is_documented("distances" if first == "to_goal" else first, inner)
    if command == "puzzles" and first in keys_of_a_file():
        return True
    if first == "puzzle" and inner:
        return inner[0] in keys_of_a_file()
    return set(path) <= documented_keys(command)


def keys_of_a_file():
    return {key for entry in manual.entries("puzzles.md", only="Keys") for key in entry.subjects}


def test_every_json_key_is_documented_in_its_commands_row():
    keys = [fact.split()[1:] for fact in surface.pinned() if fact.startswith("json ")]
    printed = [(command, path) for command, path in keys if not command.startswith("/")]
    assert len(printed) > 200
    assert sorted(each for each in printed if not is_documented(each[0], each[1].split("."))) == []


@pytest.mark.parametrize("name", surface.EXPORTS)
def test_every_name_has_an_entry_with_all_its_members_and_arguments(name):
    value, entries = surface.EXPORTS[name], manual.entries("python.md")
    assert any(name in entry.subjects for entry in entries)
    words = manual.words_about(name, entries)
    if name in PRINTED_BY:
        words |= {"to_dict", *documented_keys(PRINTED_BY[name])}
    if inspect.isclass(value):
        for base in value.__mro__[1:]:
            words |= manual.words_about(base.__name__, entries)
        assert [member for member in surface.members(value) if member not in words] == []
    else:
        assert [each for each in inspect.signature(value).parameters if each not in words] == []
