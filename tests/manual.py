"""The manual's prose, headings and names."""

import re


def prose(path):
    """A page's text without its code blocks."""
    return re.sub(r"^```.*?^```", "", path.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(path):
    """What a link may name after `#`: each heading, as GitHub spells it there."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def names(path):
    """The words that a page's prose sets as code."""
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", prose(path)))))
