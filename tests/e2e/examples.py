"""Puts the files of functions/ where ClickHouse looks for them."""

import shutil

from engine import ROOT

EXAMPLES = ROOT / "functions"


def copy_examples(folder, *names):
    for name in names:
        shutil.copytree(EXAMPLES / name, folder, dirs_exist_ok=True)
