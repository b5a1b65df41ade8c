"""Values as text: the text formats, and what they share with SQL literals.

Text is parsed into untyped nodes, `pack` turns a node into the RowBinary value of a type, and
`render` turns that back into text. No step goes through a date or a float where that would lose
something. `syntaxes` lists how the formats lay values out in lines.
"""

from chudf._text.reader import Reader
from chudf._text.writer import Writer

__all__ = ["Reader", "Writer"]
