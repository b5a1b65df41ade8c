"""Finds the functions that a CREATE statement calls, and in which of its parts.

The text is always as ClickHouse formats it: keywords are in capitals, columns are declared in
backquotes, there are no comments, and no space comes between a function and its parenthesis.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

PARTITION_KEY = "partition key"
SORTING_KEY = "sorting key"
SKIP_INDEX = "skip index"
PROJECTION = "projection"
OTHER = "definition"

_TOKEN = re.compile(r"""(?s)('(?:\\.|[^\\'])*'|`(?:\\.|[^\\`])*`|"(?:\\.|[^\\"])*"|[\w$]+|\S)""")
_ESCAPES = dict(zip("bfnrt0", "\b\f\n\r\t\0"))
_CLAUSES = {
    ("PARTITION", "BY"): PARTITION_KEY,
    ("ORDER", "BY"): SORTING_KEY,
    ("PRIMARY", "KEY"): SORTING_KEY,
    ("UNIQUE", "KEY"): SORTING_KEY,
    ("SAMPLE", "BY"): SORTING_KEY,
}
_LATER_CLAUSES = ("ENGINE", "TTL", "SETTINGS", "COMMENT", "SOURCE")
_ELEMENTS = {"INDEX": SKIP_INDEX, "PROJECTION": PROJECTION, "PRIMARY": SORTING_KEY}
# After one of these comes an operand, which may be a column that is named like a keyword.
_BEFORE_OPERAND = frozenset(["BY", "KEY", "AND", "OR", "NOT", *"+-*/%=<>|,"])
# These take a function's bare name in the place of a lambda.
_HIGHER_ORDER = re.compile(
    "(array|map)(Reverse|Partial)*(Map|Apply|Filter|Fill|Split|Sort|Exists|All|Count|Fold|Sum|Min"
    "|Max|Avg|Product|Compact|Difference|CumSum.*|First.*|Last.*)"
)


class Callee(NamedTuple):
    name: str
    script: str = ""  # A table function is called through its file's launcher.


class _Token(NamedTuple):
    text: str
    depth: int  # The brackets around it. A bracket is outside itself.
    is_called: bool

    @property
    def value(self) -> str:
        if self.text[0] not in "'`\"":
            return self.text
        return re.sub(r"(?s)\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), self.text[1:-1])


def _tokens(sql: str) -> list[_Token]:
    tokens, depth = [], 0
    for found in _TOKEN.finditer(sql):
        depth -= found[0] in (")", "]")
        tokens.append(_Token(found[0], depth, sql.startswith("(", found.end())))
        depth += found[0] in ("(", "[")
    return tokens


def _callees(tokens: Sequence[_Token]) -> Iterator[Callee]:
    texts = ["", "", *(token.text for token in tokens), ""]
    for token, earlier, before, after in zip(tokens, texts, texts[1:], texts[3:]):
        if token.text.startswith("'"):
            if before in ("QUERY", "WHERE"):  # A dictionary's source holds SQL as text.
                yield from _callees(_tokens(token.value.replace(" (", "(")))
            elif before == "COMMAND" or (before == "(" and "executable" in earlier.lower()):
                script, name = [*token.value.split(), "", ""][:2]
                yield Callee(name, script)
        elif token.is_called:
            # The type of an index and a table function of ClickHouse's look like calls too.
            if before not in ("TYPE", "FROM", "JOIN") or earlier in ("DISTINCT", "FILL"):
                yield Callee(token.value)
        elif (
            before == "APPLY"
            or (earlier, before) == ("APPLY", "(")
            or ((before, after) == ("(", ",") and _HIGHER_ORDER.fullmatch(earlier))
        ):
            yield Callee(token.value)


def _parts(tokens: list[_Token]) -> list[tuple[str, list[_Token]]]:
    """Cuts a statement at each clause, and at each element of its list of columns."""
    parts: list[tuple[str, list[_Token]]] = [(OTHER, [])]
    texts = ["", *(token.text for token in tokens), ""]
    is_past_columns = False
    for index, (token, before, after) in enumerate(zip(tokens, texts, texts[2:])):
        if token.depth == 0 and before not in _BEFORE_OPERAND:
            if token.text == "AS" and after in ("SELECT", "WITH", "("):
                return [*parts, (OTHER, tokens[index:])]
            if (token.text, after) in _CLAUSES or token.text in _LATER_CLAUSES:
                parts.append((_CLAUSES.get((token.text, after), OTHER), []))
                is_past_columns = True
        elif token.depth == 1 and before in ("(", ",") and not is_past_columns:
            parts.append((_ELEMENTS.get(token.text, OTHER), []))
        parts[-1][1].append(token)
    return parts


def calls_of_table(sql: str) -> set[tuple[Callee, str]]:
    """Each function that a table, view or dictionary calls, with the part that calls it."""
    parts = _parts(_tokens(sql))
    aliases = {
        tokens[0].value: tokens[1:]
        for _, tokens in parts
        if any(token.text == "ALIAS" and token.depth == 1 for token in tokens)
    }
    calls: set[tuple[Callee, str]] = set()
    for part, tokens in parts:
        # An ALIAS column is not stored, so it stands for its expression.
        pending, unseen = [tokens], dict(aliases)
        while pending:
            expression = pending.pop()
            calls.update({(callee, part) for callee in _callees(expression)})
            names = {token.value for token in expression if not token.is_called}
            pending += [unseen.pop(name) for name in names if name in unseen]
    return calls


def calls_of_function(sql: str) -> set[Callee]:
    """For the CREATE FUNCTION of a SQL function."""
    return set(_callees(_tokens(sql)))
