"""The manual's links, read as GitHub renders them."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    """The page without its fenced code, in which a # or a bracket means something else."""
    return re.sub(r"^ *(`{3,}).*?^ *\1", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    seen = Counter()
    for heading in re.findall(r"^#+ +(.*?) *$", prose(page), re.MULTILINE):
        words = re.sub(r"\]\(.*?\)", "", heading).lower()
        name = re.sub(r"[^\w -]", "", words).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def broken_links(page):
    text = re.sub(r"`[^`\n]*`", "code", prose(page))
    for link in re.findall(r"\]\(([^)\s]+)", text):
        url = urlsplit(link)
        if url.scheme:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        if not target.exists():
            yield link
        elif url.fragment and target.suffix == ".md" and url.fragment not in anchors(target):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_and_anchor_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text(
        "# A salvo's `claim`\n## Twice\n## Twice\n```sh\n# Comment\n```\n")
    (tmp_path / "page.md").write_text(
        "# Here\n[a](#here) [b](other.md#a-salvos-claim) [c](other.md#twice-1) `d[0](x)`\n"
        "[e](https://example.com/x.md) [f](#there) [g](other.md#comment) ![h](gone.svg)\n")
    assert list(broken_links(tmp_path / "page.md")) == ["#there", "other.md#comment", "gone.svg"]
