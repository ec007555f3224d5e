"""Pieces of the sentences that people read."""


def quoted(value: str) -> str:
    """A user's text, made safe and short for a one-line message."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


def plural(number: int, noun: str) -> str:
    """The number with its noun: "1 move", "2 moves"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def score_text(score: float) -> str:
    return str(score) if isinstance(score, int) else f"{score:#.6g}"


def standing(scope: str, sample: int | None) -> str:
    """How far some figures hold."""
    how = "exact" if sample is None else f"estimated from {sample:,} sources, 95% intervals"
    return f"{how}; scope: {'stored graph' if scope == 'stored' else scope}"
