"""The manual's pages, parsed."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    "README.md",
    *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md")),
    "examples/README.md",
]
# Its blocks are source files, which test_contributing.py puts in their places.
CONTRIBUTING = "docs/contributing.md"


class Block(NamedTuple):
    page: str
    line: int
    language: str
    text: str
    # The code spans of the paragraph before it.
    introduced_by: list[str]

    @property
    def place(self):
        return f"{self.page}:{self.line}"


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def _inline(tokens, *kinds):
    return [child for token in tokens for child in token.children or () if child.type in kinds]


def blocks(page):
    tokens = _tokens(page)
    for at, token in enumerate(tokens):
        if token.type == "fence":
            before = [span.content for span in _inline(tokens[max(at - 2, 0) : at], "code_inline")]
            yield Block(page, token.map[0] + 1, token.info.strip(), token.content, before)


def spans(page):
    return [span.content for span in _inline(_tokens(page), "code_inline")]


def links(page):
    found = _inline(_tokens(page), "link_open", "image")
    return [link.attrGet("href") or link.attrGet("src") for link in found]


def anchors(page):
    """As GitHub makes them from headings."""
    tokens, seen = _tokens(page), Counter()
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            parts = _inline([tokens[at + 1]], "text", "code_inline")
            title = "".join(part.content for part in parts).lower()
            name = re.sub(r"[^\w\- ]", "", title).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def commands(block):
    """A shell block's commands, each with its continuations or its here-document."""
    lines = iter(block.text.replace("\\\n", " ").splitlines())
    for line in lines:
        if document := re.search(r"<<\s*'?(\w+)", line):
            yield "\n".join([line, *iter(lines.__next__, document[1]), document[1]])
        elif command := re.sub(r"(^|\s)#.*", "", line).strip():
            yield command
