"""What programs may rely on. `data/public.txt` lists it; a release may add to that, and no more."""

import dataclasses
import inspect
import re
from pathlib import Path

import click

import hopgraph
from hopgraph.cli import cli

ROOT = Path(__file__).parents[1]
EXPORTS = {name: getattr(hopgraph, name) for name in hopgraph.__all__}


def members(cls):
    fields = (
        [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    ours = [base for base in cls.__mro__ if base.__module__.startswith("hopgraph")]
    names = {*fields, *(name for base in ours for name in vars(base))}
    return sorted(name for name in names if not name.startswith("_"))


def call(name, function):
    bare = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return f"{name}{inspect.Signature(bare)}"


def surface():
    for name, value in EXPORTS.items():
        is_called = inspect.isfunction(value) or value is hopgraph.Rules
        yield call(name, value) if is_called else name
        for member in members(value) if inspect.isclass(value) else ():
            method = getattr(value, member, None)
            is_method = inspect.isfunction(method) or inspect.ismethod(method)
            yield call(f"{name}.{member}", method) if is_method else f"{name}.{member}"
    for name, command in sorted(cli.commands.items()):
        words = [
            "|".join(each.opts) if isinstance(each, click.Option) else each.name.upper()
            for each in command.params
        ]
        yield " ".join(["hopgraph", name, *words])


def test_the_names_arguments_and_flags_are_those_promised():
    assert list(surface()) == (ROOT / "tests" / "data" / "public.txt").read_text().splitlines()


def test_every_public_name_is_documented():
    pages = "".join((ROOT / "docs" / name).read_text() for name in ("python.md", "commands.md"))
    classes = filter(inspect.isclass, EXPORTS.values())
    names = {*EXPORTS, *(member for cls in classes for member in members(cls))}
    assert [name for name in names if not re.search(rf"[`.]{name}\b", pages)] == []
