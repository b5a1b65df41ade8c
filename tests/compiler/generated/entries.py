"""A program for each template of the grammar alone, whose operands are its arguments."""

import random
import textwrap

from grammar import BOUND, COMPOUND, EXPRESSIONS, FAMILIES, LEAVES, STATEMENTS
from programs import ENTRY, HINTS, Scope, Writer, observable

PLAIN_PATTERN = r"r'\d+|a*'"


class EntryWriter(Writer):
    """In variant 0 each operand has its widest type. Others vary that, and have constants."""

    def __init__(self, template, variant):
        super().__init__(random.Random(f"{variant} {template}"))
        self.variant = variant
        self.arguments = {}
        self.lines = []

    def argument(self, hint):
        name = f"a{len(self.arguments)}"
        self.arguments[name] = hint
        return name

    def variable(self, type, scope):
        if not scope.of(type):
            name = f"v{type}"
            self.lines.append(f"{name} = {self.operand(type)}")
            scope.variables[name] = type
        return scope.of(type)[-1]

    def operand(self, type):
        if type == "number":
            return (
                f"({self.argument('int')} if {self.argument('bool')} else {self.argument('float')})"
            )
        if type == "set":
            return f"set({self.argument('list[int]')})"
        if type == "small":
            return self.argument("Small")
        return self.argument(self.rng.choice(HINTS[type]) if self.variant else HINTS[type][0])

    def expression(self, type, scope, depth):
        if type == "pattern" and not self.variant:
            return PLAIN_PATTERN
        if type in ("pattern", "compare", "flags"):
            return super().expression(type, scope, 0)
        if bound := [name for name in BOUND if name in scope.variables]:
            return super().expression(type, scope, 0) if scope.of(type) else self.of(type, bound[0])
        if self.variant and self.rng.random() < 0.35:
            return f"({self.rng.choice(LEAVES[type])})"
        return self.operand(type)

    def of(self, type, name):
        """A value of another type that depends on the loop's variable."""
        value = name if BOUND[name] in ("int", "float") else f"len({name})"
        forms = {"int": "int(%s)", "bool": "%s > 1", "str": "str(%s)", "ints": "[%s]"}
        return f"({forms.get(type, '%s / 3') % value})"

    def nested(self, scope, bound, is_loop):
        return f"{self.variable('str', scope)} += str({bound[0] if bound else self.line()})"

    def line(self):
        self.names += 1
        return self.names

    def result(self, scope, depth):
        return "None"

    def source(self, body, values):
        values, types = zip(*(observable(value, type) for value, type in values))
        if not self.arguments:
            self.argument("int")
        arguments = ", ".join(f"{name}: {hint}" for name, hint in self.arguments.items())
        returns = ", ".join(HINTS[type][0] for type in types)
        lines = "\n".join(filter(None, [*self.lines, body, f"return {', '.join(values)},"]))
        return f"def {ENTRY}({arguments}) -> tuple[{returns}]:\n{textwrap.indent(lines, '    ')}\n"


def expression_program(type, template, variant):
    writer, scope = EntryWriter(template, variant), Scope()
    text = writer.fill(template.replace("$compare", "COMPARE"), scope, 0)
    texts = dict.fromkeys(text.replace("COMPARE", symbol) for symbol in LEAVES["compare"])
    type = "number" if type in ("int", "small") and variant % 2 else type.replace("small", "int")
    return writer.source("", [*((f"({text})", type) for text in texts), *scope.variables.items()])


def statement_program(template, variant):
    writer, scope = EntryWriter(template, variant), Scope()
    writer.variable("str", scope)
    body = writer.fill(template, scope, 0)
    return writer.source(body, scope.variables.items())


def entry_programs(variant):
    """The source for each template."""
    found = {}
    for family in (EXPRESSIONS, *FAMILIES.values()):
        for type, templates in family.items():
            found.update({each: expression_program(type, each, variant) for each in templates})
    found.update({each: statement_program(each, variant) for each in STATEMENTS + COMPOUND})
    return found
