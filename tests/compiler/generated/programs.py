"""Random programs, each made from its seed alone."""

import ast
import random
import re
import textwrap
from dataclasses import dataclass, field

import constructs
from grammar import BOUND, COMPOUND, CONSTANTS, EXPRESSIONS, FAMILIES, LEAVES, STATEMENTS
from random_patterns import random_pattern

# The hints that an argument or a result of each type may have.
HINTS = {
    "int": ["int"] * 6 + ["UInt64"] * 2 + ["UInt32", "UInt8", "Int8"],
    "float": ["float"] * 7 + ["Float32"],
    "str": ["str"],
    "bytes": ["bytes"],
    "bool": ["bool"],
    "maybe": ["Optional[int]"],
    "ints": ["list[int]"] * 4 + ["list[UInt64]"],
    "floats": ["list[float]"],
    "strs": ["list[str]"],
    "pair": ["tuple[int, str]"],
    "pairs": ["list[tuple[int, str]]"],
    "grid": ["list[list[int]]"],
    "counts": ["dict[str, int]"],
    "table": ["dict[int, int]"],
    "item": ["Item"],
    "moment": ["datetime"],
    "day": ["date"],
    "span": ["timedelta"],
}
# A program favours the types of one theme, so that its values meet each other.
THEMES = {
    "integers": ["int", "int", "int", "bool", "ints", "maybe"],
    "floats": ["float", "float", "number", "int", "floats", "bool"],
    "text": ["str", "str", "str", "strs", "int", "bool", "bytes"],
    "lists": ["ints", "ints", "grid", "pairs", "pair", "item", "int", "strs"],
    "tables": ["counts", "table", "set", "str", "int", "strs", "ints"],
    "patterns": ["str", "str", "strs", "bool", "int"],
    "times": ["moment", "day", "span", "int", "str", "bool"],
    "objects": ["shape", "shape", "shapes", "point", "int", "str", "bool", "ints"],
    "enums": ["color", "color", "rights", "int", "str", "bool"],
    "errors": ["int", "int", "error", "str", "ints", "bool"],
    "dynamic": ["anything", "anything", "anything", "int", "str", "bool", "ints"],
    "functions": ["func", "stream", "int", "int", "ints", "bool"],
}
_FAMILIES = {**FAMILIES, **constructs.EXPRESSIONS}
_LEAVES, _CONSTANTS = {**LEAVES, **constructs.LEAVES}, {**CONSTANTS, **constructs.CONSTANTS}
_WORDS = {"compare": LEAVES["compare"], "flags": LEAVES["flags"], **constructs.WORDS}
HOLE = re.compile(r"(\$\$|\$|@)([a-z]+)((?:/[a-z]\b)*)")
ENTRY = "main"


@dataclass
class Scope:
    variables: dict = field(default_factory=dict)  # The type of each name.
    result: tuple = ()
    depth: int = 2  # Of the statements that may still nest.
    in_loop: bool = False

    def inner(self, names="", **changes):
        variables = {**self.variables, **{name: BOUND[name] for name in names}}
        return Scope(**{**vars(self), "variables": variables, **changes})

    def of(self, type):
        return [name for name, its in self.variables.items() if its == type]


def observable(value, type):
    """The value in a type that has a hint. As text, an int stays apart from the equal float."""
    if type in constructs.SHOWN:
        return constructs.SHOWN[type] % value, "str"
    if type == "set":
        return f"sorted({value})", "ints"
    return (f"str({value})", "str") if type == "number" else (value, type)


class Writer:
    def __init__(self, rng, theme=None):
        self.rng = rng
        self.theme = theme or rng.choice(
            [*THEMES, "integers", "floats", "text", "objects", "dynamic"]
        )
        self.is_plain = False  # The code must not call the definitions, as it is one of them.
        self.types = THEMES[self.theme]
        self.helpers = {}  # The types of the arguments and of the result, by name.
        self.names = 0

    def variable(self, type, scope):
        names = scope.of(type)
        return self.rng.choice(names[-3:] if names else _CONSTANTS[type])

    def expression(self, type, scope, depth):
        rng = self.rng
        if type == "pattern":
            return repr(random_pattern(rng).pattern)
        if type in _WORDS:
            return rng.choice(_WORDS[type])
        own = [] if self.is_plain else _FAMILIES.get(self.theme, {}).get(type, [])
        templates = own if own and rng.random() < 0.6 else EXPRESSIONS.get(type, own)
        if depth <= 0 or not templates or rng.random() < (0.7 if type == "small" else 0.15):
            roll = rng.random()
            if (scope.of(type) and roll < 0.75) or (type in _CONSTANTS and roll > 0.92):
                return self.variable(type, scope)
            return f"({rng.choice(_LEAVES[type])})"
        calls = [
            f"{name}({', '.join('$' + t for t in takes)})"
            for name, (takes, gives) in self.helpers.items()
            if gives == type
        ]
        if calls and rng.random() < 0.5:
            template = rng.choice(calls)
        elif rng.random() < 0.04:
            template = f"${type} if $bool else ${type}"
        else:
            template = self.suited(templates, scope)
        return f"({self.fill(template, scope, depth - 1)})"

    def suited(self, templates, scope):
        """Prefers a template whose holes the variables can fill, as constants get folded."""
        present = {*scope.variables.values(), *_WORDS, "small", "pattern", "number"}
        present |= {"block", "loop", "result", "bool"}
        for _ in range(4):
            template = self.rng.choice(templates)
            if all(sign == "@" or type in present for sign, type, _ in HOLE.findall(template)):
                break
        return template

    def fill(self, template, scope, depth):
        lines = []
        for line in template.split("\n"):
            declared = {}

            def hole(found, declared=declared):
                sign, type, bound = found[1], found[2], found[3].replace("/", "")
                if sign == "@":
                    self.names += 1
                    declared[f"v{self.names}"] = type
                    return f"v{self.names}"
                if sign == "$$":
                    return self.variable(type, scope)
                if type == "result":
                    return self.result(scope, 1)
                if type in ("block", "loop"):
                    return self.nested(scope, bound, type == "loop")
                return self.expression(type, scope.inner(bound), depth)

            lines.append(HOLE.sub(hole, line))
            scope.variables.update(declared)
        return "\n".join(lines)

    def nested(self, scope, bound, is_loop):
        inner = scope.inner(bound, depth=scope.depth - 1, in_loop=scope.in_loop or is_loop)
        body = self.block(inner, self.rng.randint(1, 2))
        # Later statements may then read a variable that is unbound, or left over from a loop.
        if self.rng.random() < 0.15:
            scope.variables.update(inner.variables)
        return textwrap.indent(body, "    ").lstrip()

    def statement(self, scope):
        rng, roll = self.rng, self.rng.random()
        own = [] if self.is_plain else constructs.STATEMENTS.get(self.theme)
        if scope.in_loop and roll < 0.12:
            template = f"if $bool:\n    {rng.choice(['break', 'continue'])}"
        elif own and scope.depth and rng.random() < 0.4:
            template = self.suited(own, scope)
        elif scope.depth and roll < 0.4:
            template = self.suited(COMPOUND, scope)
        elif roll < 0.65:
            template = self.suited(STATEMENTS, scope)
        else:
            type = rng.choice(["int", "str"] if self.is_plain else self.types)
            template = f"{'$$' if scope.of(type) and rng.random() < 0.4 else '@'}{type} = ${type}"
        # A constant of the module is never assigned to, but may be changed through another name.
        for type in re.findall(r"\$\$([a-z]+)", template):
            if not scope.of(type) and f"@{type}" not in template:
                template = f"@{type} = ${type}\n{template}"
        return self.fill(template, scope, rng.choice([1, 1, 2]))

    def block(self, scope, count):
        return "\n".join(self.statement(scope) for _ in range(count))

    def result(self, scope, depth):
        return ", ".join(self.expression(type, scope, depth) for type in scope.result)

    def helper(self):
        rng, name = self.rng, f"helper{len(self.helpers)}"
        takes, gives = rng.choices(self.types, k=rng.randint(1, 2)), rng.choice(self.types)
        scope = Scope({f"h{i}": type for i, type in enumerate(takes)}, (gives,), depth=1)
        arguments = ", ".join(scope.variables)
        body = self.block(scope, rng.randint(0, 1))
        if rng.random() < 0.2:
            again = self.fill(", ".join(f"${type}" for type in takes), scope, 1)
            body += f"\nif turns > 0:\n    return {name}({again}, turns - 1)"
            arguments += ", turns=3"
        body += f"\nreturn {self.result(scope, 2)}"
        self.helpers[name] = takes, gives
        return f"def {name}({arguments}):\n{textwrap.indent(body, '    ')}\n"

    def definitions(self):
        """The classes and functions of the theme, with some left out and with new bodies."""
        lines, scope, skipped, self.is_plain = [], Scope(), None, True
        for line in constructs.DEFINITIONS.get(self.theme, "").splitlines():
            margin, chance, code = re.fullmatch(r"( *)(0\.\d+ )?(.*)", line).groups()
            if skipped and (len(margin) > len(skipped[0]) or skipped[1].startswith("@")):
                skipped = skipped[0], code
                continue
            skipped = (margin, code) if chance and self.rng.random() > float(chance) else None
            if skipped:
                continue
            if code.startswith("def "):
                names = re.findall(r"\w+", code)
                scope = Scope(
                    {n: type for n, type in constructs.ARGUMENTS.items() if n in names}, ("int",), 1
                )
                scope.variables.update(constructs.ATTRIBUTES if "self" in names else {})
            if code == "$body":
                code = self.statement(scope) if self.rng.random() < 0.3 else "pass"
            elif not code.startswith("@") or "$" in code:
                code = code[:1] + self.fill(code[1:], scope, 1)
            lines.append(textwrap.indent(code, margin))
        self.is_plain = False
        return "\n".join(lines)

    def observed(self, scope, body):
        """The newest variables in use and more expressions, each in a type that has a hint."""
        values = [item for item in scope.variables.items() if re.search(rf"\b{item[0]}\b", body)]
        values = values[-3:]
        for type in self.rng.choices(self.types, k=max(1, 3 - len(values))):
            values.append((self.expression(type, scope, self.rng.randint(1, 3)), type))
        for value, type in values:
            # As text, a wide int still fits.
            yield observable(value, "number" if type == "int" and self.rng.random() < 0.3 else type)

    def program(self):
        rng = self.rng
        definitions = self.definitions()
        helpers = [self.helper() for _ in range(rng.choice([0, 0, 0, 1, 1, 2]))]
        hinted = [type for type in self.types if type in HINTS]
        takes = [hinted[0], *rng.choices(hinted, k=rng.randint(1, 3))]
        scope = Scope({f"a{i}": type for i, type in enumerate(takes)})
        arguments = ", ".join(f"{n}: {rng.choice(HINTS[t])}" for n, t in scope.variables.items())
        if rng.random() < 0.3:
            scope.result = (rng.choice(hinted),)
            body = self.block(scope, rng.randint(0, 3)) + f"\nreturn {self.result(scope, 2)}"
            returns = rng.choice(HINTS[scope.result[0]])
            if rng.random() < 0.3:
                body, returns = re.sub(r"\breturn\b", "yield", body), f"list[{returns}]"
        else:
            # The result's types are known only at the end, so an early return gives up the row.
            scope.result = ("maybe",)
            body = re.sub(r"\breturn\b.*", "raise KeyError", self.block(scope, rng.randint(0, 4)))
            values, types = zip(*self.observed(scope, body))
            body += f"\nreturn {', '.join(values)}"
            returns = f"tuple[{', '.join(HINTS[type][0] for type in types)}]"
        main = f"def {ENTRY}({arguments}) -> {returns}:\n{textwrap.indent(body, '    ')}\n"
        return ast.unparse(ast.parse("\n".join([definitions, *helpers, main])))


def random_program(seed, theme=None):
    """The source of `main` and its helpers, to follow the prelude."""
    rng = random.Random(seed)
    while True:
        try:
            source = Writer(rng, theme).program()
            compile(source, "generated", "exec")
        except SyntaxError:
            continue  # Such as a := that landed in a comprehension's iterable.
        return source
