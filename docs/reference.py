"""Write the reference in commands.md from the commands' own help: `python docs/reference.py`."""

import re
from collections import defaultdict
from pathlib import Path

import click

from hopgraph.cli import cli

PAGE = Path(__file__).with_name("commands.md")
_BETWEEN = re.compile(r"(?<=<!-- reference -->\n).*(?=<!-- /reference -->)", re.DOTALL)


def page() -> str:
    """The page as it should be. A flag that several commands describe alike is listed once."""
    commands, users = [], defaultdict(list)
    for name in sorted(cli.commands):
        command = cli.commands[name]
        context = click.Context(command)
        usage = " ".join([name, *command.collect_usage_pieces(context)[1:]])
        commands.append(_row(f"`{usage}`", command.get_short_help_str(200)))
        for option in command.params:
            if isinstance(option, click.Option) and (record := option.get_help_record(context)):
                users[record].append(f"`{name}`")
    commands_with = {flag.split()[0]: names for (flag, _), names in users.items()}
    groups = {tuple(commands_with["--board"]): "those with `--board`"}
    flags = []
    for (flag, meaning), names in sorted(users.items(), key=lambda item: item[0][0].lstrip("-")):
        owners = groups.get(tuple(names)) if not flag.startswith("--board") else None
        flags.append(_row(f"`{flag}`", owners or " ".join(names), " ".join(meaning.split())))
    tables = [
        *(_row("command", "does"), "|---|---|", *commands),
        "",
        *(_row("flag", "of", "meaning"), "|---|---|---|", *flags),
    ]
    return _BETWEEN.sub(lambda _: "\n".join(tables) + "\n", PAGE.read_text(encoding="utf-8"))


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
