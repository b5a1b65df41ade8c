"""As much of SQL's syntax as tells statements, words and placeholders from strings and comments."""

from __future__ import annotations

import re

from _chudf import UsageError

_TOKEN = re.compile(
    r"""(?P<blank> \s+ | (?:--|\#[ !]|//)[^\n]* | /\*.*?\*/ )
      | (?P<quote>['"`]) (?: \\. | (?!(?P=quote))[^\\] )* (?P=quote)
      | (?P<tag>\$\w*\$) .*? (?P=tag)
      | \w+ | .""",
    re.VERBOSE | re.DOTALL,
)


def tokens(sql: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(sql) if not token["blank"]]


def name_of(token: re.Match[str]) -> str:
    """An identifier without its quotes."""
    if token["quote"] in ("`", '"'):
        return re.sub(r"\\(.)", r"\1", token[0][1:-1])
    return token[0]


def statements(sql: str) -> list[str]:
    found, start, is_empty = [], 0, True
    for token in tokens(sql + "\n;"):
        if token[0] == ";":
            found += [] if is_empty else [sql[start : token.start()]]
            start = token.end()
        is_empty = token[0] == ";"
    if not found:
        raise UsageError("the query is empty")
    return found


def placeholders(sql: str) -> list[tuple[str, str]]:
    """The name and the type of each {name:Type}."""
    found, start = [], None
    each = tokens(sql)
    for index, token in enumerate(each):
        if token[0] == ":" and index >= 2 and each[index - 2][0] == "{":
            start = index
        elif token[0] == "}" and start:
            found.append((each[start - 1][0], sql[each[start].end() : token.start()].strip()))
            start = None
    return found
