"""Write the reference in commands.md from the commands' own help: `python docs/reference.py`."""

import re
from pathlib import Path

import click

from hopgraph.cli import cli

PAGE = Path(__file__).with_name("commands.md")
_BETWEEN = re.compile(r"(?<=<!-- reference -->\n).*(?=<!-- /reference -->)", re.DOTALL)


def page() -> str:
    """The page as it should be. The flags that always come with `--board` are listed once."""
    flags = {name: _flags(cli.commands[name]) for name in sorted(cli.commands)}
    with_board = [each for each in flags.values() if "--board" in each]
    rules = [flag for flag in with_board[0] if all(flag in each for each in with_board)]
    lines = [f"RULES stands for `{' '.join(rules)}`.", ""]
    for name, own in flags.items():
        command = cli.commands[name]
        usage = " ".join([name, *command.collect_usage_pieces(click.Context(command))[1:]])
        if "--board" in own:
            own = ["RULES", *(flag for flag in own if flag not in rules)]
        lines.append(f"- **`{usage}`** {command.get_short_help_str(200)}")
        if own:
            lines[-1] += f"<br>\n  `{' '.join(own)}`"
    return _BETWEEN.sub(lambda _: "\n".join(lines) + "\n", PAGE.read_text(encoding="utf-8"))


def _flags(command: click.Command) -> list[str]:
    options = [each for each in command.params if isinstance(each, click.Option)]
    return [
        flag
        for option in options
        if not option.hidden
        for flag in (max(option.opts, key=len), *option.secondary_opts)
    ]


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
