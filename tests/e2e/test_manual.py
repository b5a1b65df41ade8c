"""Runs the examples of the README and the docs, each page in an empty folder.

A fenced block whose first line is a comment with a file name is that file. A console block holds
commands, each followed by exactly what it prints.
"""

import os
import re
import subprocess

import pytest
from engine import BUILD, ROOT
from harness import VENV

PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("functions/**/*.md")),
]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
FILE_NAME = re.compile(r"(?:#|<!--) ([\w./-]+\.\w+)(?: -->)?\n")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [p for p in PAGES if "```console" in p.read_text()], ids=name)
def test_examples(page, tmp_path):
    path = os.pathsep.join([str(BUILD), str(VENV / "bin"), os.environ["PATH"]])
    environment = {
        **os.environ,
        "PATH": path,
        "CHUDF_VENV": str(VENV),
        "TZ": "UTC",
        "PYTHONPATH": str(ROOT / "src/python"),
    }
    commands = 0
    for language, text in BLOCK.findall(page.read_text()):
        file = FILE_NAME.match(text)
        if file:
            (tmp_path / file[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file[1]).write_text(text[file.end() :])
        for command, expected in COMMAND.findall(text) if language == "console" else []:
            result = subprocess.run(
                ["bash", "-c", command],
                cwd=tmp_path,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=120,
            )
            assert result.stdout.replace(f"{tmp_path}/", "") == expected, command
            commands += 1
    assert commands > 0


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
