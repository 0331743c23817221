"""The designers' pages: their settings are accepted, and their commands print what they show."""

import re
import shlex

import pytest

from harness import ROOT, run

PAGES = ["targeting", "weapons", "effects", "enemies", "maps", "lab"]


def text_of(page):
    return (ROOT / "docs" / f"{page}.md").read_text()


def examples(page):
    blocks = re.findall(r"```yaml\n(.*?)```", text_of(page), re.DOTALL)
    return [block for block in blocks if ".objects.yaml" not in block]  # that one needs a model


@pytest.mark.parametrize("page", PAGES)
def test_each_example_of_settings_is_accepted(page, tmp_path):
    assert examples(page)
    for text in examples(page):
        (tmp_path / "my.yaml").write_text(text)
        if re.search("^duration:", text, re.MULTILINE):
            run("lockon-lab", "run", tmp_path / "my.yaml")
        else:
            run("lockond", "--config", tmp_path / "my.yaml", "--check")


@pytest.mark.parametrize("page, example, name", [
    ("targeting", 0, "lock.yaml"), ("weapons", 0, "seeker.yaml"), ("effects", 2, "flare.yaml"),
    ("maps", 1, "loft.yaml"), ("lab", 0, "shot.yaml"),
])
def test_an_example_prints_what_its_page_shows(page, example, name, tmp_path):
    (tmp_path / name).write_text(examples(page)[example])
    session = re.search(rf"\$ ([^\n]*{name}[^\n]*)\n(.*?)```", text_of(page), re.DOTALL)
    command, shown = session.groups()
    printed = run(*shlex.split(command), cwd=tmp_path).stdout
    for part in shown.split("...\n"):
        assert part in printed
