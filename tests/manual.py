"""The manual as entries, so that a test can ask what it says about one command or class."""

import re
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).parents[1] / "docs"


class Entry(NamedTuple):
    """A table's row or a paragraph. A row is about what its first cell or its table's first
    heading names, and a paragraph is about what its first sentence names.
    """

    subjects: set[str]
    cells: list[str]

    @property
    def words(self):
        return {
            word for span in spans(" ".join(self.cells)) for word in re.findall(r"[\w-]+", span)
        }


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def names(text):
    """The first word of each code span."""
    return {word for span in spans(text) for word in re.findall(r"^[\w-]+", span)}


def prose(path):
    """A page's text without its code blocks."""
    return re.sub(r"^```.*?^```", "", path.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(path):
    """What a link may name after `#`: each heading, as GitHub spells it there."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def entries(page, *, only=None, without=None):
    """Those of a page, of `only` the section with one heading, or `without` it."""
    found, heading = [], None
    for block in re.split(r"\n\n+", prose(DOCS / page).strip()):
        if block.startswith("#"):
            heading = block.lstrip("# ")
        elif only not in (None, heading) or heading == without:
            continue
        elif block.startswith("|"):
            header, _, *rows = (re.split(r"(?<!\\)\|", line)[1:-1] for line in block.splitlines())
            found += [Entry(names(header[0] + row[0]), row) for row in rows]
        else:
            found.append(Entry(names(re.split(r"\.\s", block)[0]), [block]))
    assert found, f"{page} has no section {only}"
    return found


def words_about(subject, among):
    return {word for entry in among if subject in entry.subjects for word in entry.words}
