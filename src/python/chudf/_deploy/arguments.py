"""The parser of the commands that may be given a server's URL."""

from __future__ import annotations

import argparse
import re
from typing import NoReturn


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse repeats the words that it does not know."""
        super().error(re.sub(r"(?<=://)\S*@|(?<=password=)[^\s&]*", "", message))
