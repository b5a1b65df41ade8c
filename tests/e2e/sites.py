"""Installs files as an operator would."""

import json
import re
import textwrap

from harness import chudf


def table_sql(printed, name, source):
    """The SQL that install printed for a table function, over the rows of the query `source`."""
    sql = re.search(rf"(?s)table function {name}:\n(.*?)\n(installed|\Z)", printed)[1]
    return sql.replace("source", f"({source})")


class Site:
    """A project folder, and a server's two folders."""

    def __init__(self, root, scripts=None, config=None):
        self.project = root / "my project"
        self.config = config or root / "server's <config>"
        self.scripts = scripts or root / "scripts"
        self.project.mkdir()

    def write(self, name, text):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def run(self, command, *words, **options):
        folders = ["--config-dir", self.config, "--scripts-dir", self.scripts]
        return chudf(command, *words, *folders, cwd=self.project, **options)

    def install(self, *words, **options):
        result = self.run("install", *words, **options)
        assert result.returncode == 0, result.stderr
        return result

    def listed(self):
        result = self.run("list", "--json")
        assert (result.returncode, result.stderr) == (0, "")
        return {function["name"]: function for function in json.loads(result.stdout)}

    def snapshot(self):
        paths = [*self.config.rglob("*"), *self.scripts.rglob("*")]
        return {path: path.is_file() and path.read_bytes() for path in paths}
