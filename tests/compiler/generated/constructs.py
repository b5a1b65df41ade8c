"""The parts of programs that have classes, exceptions, dynamic values and functions as values.

The templates are like those of grammar.py. A definition is a list of lines, each with its chance
of being there. The arguments of a `def` have the types that ARGUMENTS gives their names, `$body`
is a few statements or none, and a line with a smaller chance takes what is indented below it along.
"""

from grammar import by_type, templates

ARGUMENTS = {"n": "int", "m": "int", "t": "str", "other": "shape", "value": "anything", "f": "func"}
ATTRIBUTES = {"self.size": "int", "self.name": "str"}

CONSTANTS = {
    "shape": ["UNIT"],
    "shapes": ["SHAPES"],
    "color": ["Color.RED"],
    "rights": ["Right.READ"],
    "point": ["ORIGIN"],
    "anything": ["DOCUMENT"],
    "func": ["abs"],
    "stream": ["PRIMES"],
    "error": ["FAULT"],
}

# How a value of each type is shown as a str.
SHOWN = {
    "shape": "(lambda s: f'{type(s).__name__} {s.size} {s.name}')(%s)",
    "shapes": "str([(s.size, s.name) for s in %s])",
    "color": "%s.name",
    "rights": "str(%s.value)",
    "point": "(lambda p: f'{p.x} {p.y}')(%s)",
    "anything": "repr(%s)",
    "func": "str(%s(2))",
    "stream": "str(list(%s))",
    "error": "type(%s).__name__",
}

LEAVES = by_type(
    {
        "shape": 'Shape(1, "a") ; Square(2, "b") ; Tagged(0, "") ; Mixed(3, "a")',
        "shapes": '[Shape(2, "a"), Shape(1, "b")] ; [Square(1, "a"), Shape(1, "a"), Mixed(0, "c")]',
        "color": "Color.RED ; Color.GREEN ; Color.BLUE ; Color.SCARLET",
        "rights": "Right.READ ; Right.WRITE",
        "point": "Point(1, 2) ; Point(0)",
        "anything": """
        None ; 0 ; 1 ; 1.0 ; True ; "a" ; "" ; [] ; {} ; (1, "a") ; [1, "a", None] ; b"a" ; 2**70
        {"a": {"b": [1, 2.5]}, "b": "1"} ; mixed(3) ; mixed(7)
    """,
        "func": "abs ; lambda i: i + 1 ; int.bit_length ; double",
        "stream": "iter([1, 2, 3]) ; count_up(3) ; (i * i for i in range(4))",
        "error": 'ValueError("a") ; KeyError(1) ; Fault(1, "a") ; Timeout(2, "") ; StopIteration()',
    }
)

_OBJECTS = """
class Shape:
    0.2 __slots__ = ("size", "name", "extra")
    sides = 0
    def __init__(self, size, name="none"):
        self.size = size
        self.name = name
        0.3 if size > 2:
            self.extra = size
    def area(self):
        $body
        return $int
    def grow(self, n=1):
        self.size += n
        $body
        return self
    @property
    def label(self):
        return $str
    0.7 @label.setter
    def label(self, t):
        self.name = $str
    @classmethod
    def of(cls, t):
        return cls(len(t) + cls.sides, t)
    @staticmethod
    def scale(n, m=2):
        return $int
    0.6 def __eq__(self, other):
        0.7 if not isinstance(other, Shape):
            return NotImplemented
        return self.size == other.size
    0.7 def __hash__(self):
        return hash(self.size)
    0.9 def __lt__(self, other):
        0.3 if $bool:
            return $bool
        return self.size < other.size
    0.3 def __ge__(self, other):
        return self.name >= other.name
    0.9 def __add__(self, other):
        if not isinstance(other, Shape):
            return NotImplemented
        return type(self)(self.size + other.size, $str)
    0.7 def __rmul__(self, n):
        return Shape($int, self.name)
    0.4 def __iadd__(self, other):
        self.size += other.size
        return self
    0.7 def __neg__(self):
        return Shape(-self.size)
    0.6 def __len__(self):
        return $small
    0.3 def __bool__(self):
        return $bool
    0.8 def __getitem__(self, n):
        if n > 2:
            raise IndexError(n)
        return $int
    0.5 def __setitem__(self, n, m):
        self.size = $int
    0.4 def __contains__(self, n):
        return $int
    0.5 def __iter__(self):
        yield self.size
        yield $int
    0.8 def __call__(self, n):
        return $int
    0.6 def __str__(self):
        return $str
    0.9 def __repr__(self):
        return f"<{self.size}>"
    0.3 def __format__(self, t):
        return t + self.name
    0.5 def __index__(self):
        return $small
    0.15 def __getattr__(self, t):
        if t == "extra":
            return -1
        raise AttributeError(t)
class Square(Shape):
    sides = 4
    0.6 def __init__(self, size, name="square"):
        super().__init__(size + 1, name)
    0.8 def area(self):
        return super().area() + $int
    0.4 @property
    def label(self):
        return super().label + $str
    0.5 def __radd__(self, other):
        return Square(-1, "reflected")
    0.4 def __gt__(self, other):
        return $bool
    0.2 def __eq__(self, other):
        return self.name == getattr(other, "name", None)
class Tagged(Shape):
    extra = 7
    0.7 def area(self):
        return super().area() * 2
    0.2 def __setattr__(self, t, value):
        object.__setattr__(self, t, abs(value) if t == "size" else value)
class Mixed(Square, Tagged):
    sides = 5
    0.5 def grow(self, n=2):
        return Tagged.grow(self, $int)
@dataclasses.dataclass($options)
class Point:
    x: int
    y: int = 0
    0.3 def __post_init__(self):
        if self.x < -3:
            raise ValueError(self.x)
    def norm(self):
        return abs(self.x) + abs(self.y)
UNIT = Shape(1, "unit")
SHAPES = [UNIT, Square(2, "é"), Tagged(1, "")]
ORIGIN = Point(0, 0)
"""

_ENUMS = """
class Color($enum):
    RED = 1
    GREEN = 2
    BLUE = 4
    SCARLET = 1
    @property
    def is_warm(self):
        return self is Color.RED
    def mix(self, n):
        return self.value * $int
    0.3 @classmethod
    def _missing_(cls, n):
        return cls.BLUE if n == 0 else None
class Right(enum.IntFlag):
    READ = 1
    WRITE = 2
TITLES = {Color.RED: "red", Color.BLUE: "blue"}
"""

_ERRORS = """
class Fault($base):
    kind = "fault"
    def __init__(self, n, t):
        0.8 super().__init__($message)
        self.size = n
        self.name = t
    0.3 def __str__(self):
        return $str
class Timeout(Fault, $mixin):
    kind = "timeout"
FAULT = Fault(0, "global")
def check(n):
    if $bool:
        raise $error
    $body
    return $int
def attempt(n, t):
    try:
        $body
        return check($int)
    0.8 except $classes as e:
        0.3 if $bool:
            raise
        0.3 if $bool:
            raise Timeout(n, t) from e
        return $int
    finally:
        0.2 if $bool:
            return $int
        $body
class Guard:
    def __init__(self, log, n):
        self.log = log
        self.size = n
        self.name = "guard"
    def __enter__(self):
        self.log.append(1)
        return $int
    def __exit__(self, cls, error, trace):
        self.log.append(2 if cls is None else 3)
        0.2 check(self.size)
        return $verdict
"""

_DYNAMIC = """
DOCUMENT = {"a": [1, 2.5, "x", None, {"b": (1, 2)}], "b": "text", "": {"a": 1}, "1": True}
def mixed(n):
    return (None, n, n / 2, str(n), [n, [str(n)]], {"a": n, "b": [None]}, n > 0, (n, "t"))[n % 8]
def as_dict(value):
    return value if isinstance(value, dict) else {"a": value}
def as_list(value):
    return value if isinstance(value, list) else [value, 1]
def as_number(value):
    return value if isinstance(value, (int, float)) else 2
def nest(n, value):
    if n <= 0:
        return value
    return [nest(n - 1, value), n] if n % 2 else {"a": nest(n - 1, value), str(n): $anything}
def weigh(value):
    if isinstance(value, dict):
        return sum(len(key) + weigh(item) for key, item in value.items())
    if isinstance(value, (list, tuple)):
        return sum(map(weigh, value))
    return $int
def rewrite(value):
    if isinstance(value, list):
        return [rewrite(item) for item in value if item is not None]
    if type(value) is dict:
        return {key: rewrite(item) for key, item in value.items()}
    return $anything
"""

_FUNCTIONS = """
def double(n):
    return 2 * n
def count_up(n):
    for m in range(n % 6):
        $body
        yield $int
        0.3 if $bool:
            return
    0.4 yield from $ints
def walk(n):
    if n > 0:
        yield from walk(n - 1)
        yield $int
        0.5 yield from walk(n - 2)
def adder(n):
    def add(m):
        return n + $int
    0.4 n += 1
    return add
def counter(n):
    def step(m=1):
        nonlocal n
        n += m
        return n
    return step
def twice(f):
    @functools.wraps(f)
    def wrapper(*args, **kwargs):
        return f(*args, **kwargs) + f(*args, **kwargs)
    return wrapper
@twice
def decorated(n, m=3):
    return $int
@$cache
def cached(n):
    return $int
@$cache
def paths(n):
    return 1 if n < 2 else paths(n - 1) + paths(n - 2)
@$cache
def cached_list(n):
    return [n]
def is_even(n):
    return n == 0 or is_odd(n - 1)
def is_odd(n):
    return n != 0 and is_even(n - 1)
def gather(n, /, m=1, *args, t="t", **kwargs):
    return $int + sum(args) * 3 + sum(len(key) * item for key, item in kwargs.items())
def with_default(n, seen=[]):
    0.3 seen.append(n)
    return len(seen) + n
ACTIONS = {"a": double, "b": adder(2), "": lambda n: -n}
"""

DEFINITIONS = {
    "objects": _OBJECTS,
    "enums": _ENUMS,
    "errors": _ERRORS,
    "dynamic": _DYNAMIC,
    "functions": _FUNCTIONS,
}

# Holes that take one of a few words.
WORDS = by_type(
    {
        "options": "eq=True ; order=True ; order=True, frozen=True ; eq=False ; unsafe_hash=True",
        "enum": "enum.Enum ; enum.Enum ; enum.IntEnum",
        "base": "Exception ; ValueError ; KeyError",
        "mixin": "LookupError ; ArithmeticError",
        "message": "t ; n, t ; f'{n}: {t}'",
        "classes": """
            Fault ; Timeout ; ValueError ; LookupError ; Exception ; (KeyError, Fault)
            StopIteration
        """,
        "verdict": """
            None ; False ; True ; cls is not None and issubclass(cls, Fault)
            isinstance(error, ValueError)
        """,
        "cache": """
            functools.lru_cache ; functools.cache ; functools.lru_cache(maxsize=2)
            functools.lru_cache(typed=True)
        """,
        "class": """
            int ; str ; float ; bool ; list ; dict ; tuple ; (int, float) ; (list, tuple)
            type(None)
        """,
    }
)

EXPRESSIONS = {
    "objects": by_type(
        {
            "shape": """
            Shape($int, $str) ; Square($int) ; Tagged(name=$str, size=$int) ; Mixed($small, $str)
            $shape.grow($small) ; $shape.grow() ; $shape + $shape ; $small * $shape ; -$shape
            $shape.of($str) ; Square.of($str) ; $shapes[$small] ; max($shapes) ; min($shape, $shape)
            $shape or $shape ; type($shape)($int, $str) ; sum($shapes, $shape)
        """,
            "shapes": """
            [$shape, $shape] ; [Shape(i) for i in $ints] ; [$$shape] * 2 ; $shapes + $shapes
            sorted($shapes) ; sorted($shapes, reverse=True)
            sorted($shapes, key=lambda e: e.area())
            list(map(Square.of, $strs)) ; list(dict.fromkeys($shapes)) ; list(filter(None, $shapes))
            sorted($shapes, key=operator.attrgetter("name", "size"))
        """,
            "point": "Point($int, $int) ; Point(y=$int, x=$small) ; max($point, $point)",
            "int": """
            $shape.size ; $shape.area() ; $shape.sides ; $shape.extra ; len($shape) ; $shape[$small]
            $shape($int) ; Shape.scale($int) ; $shape.scale($int, m=$int) ; Shape.area($shape)
            sum($shape)
            getattr($shape, "extra", $int) ; len(set($shapes)) ; $shapes.index($shape)
            $ints[$shape]
            $shapes.count($shape) ; $point.x ; $point.norm() ; {$$shape: 1}.get($shape, 0)
            len({$point, $point})
        """,
            "bool": """
            $shape $compare $shape ; $shape == $shape ; $shape is $shape ; $shape == $int
            bool($shape)
            $shape in $shapes ; $int in $shape ; isinstance($shape, Square) ; type($shape) is Shape
            hasattr($shape, "extra") ; $point $compare $point ; issubclass(type($shape), Tagged)
            ($shape, $int) < ($shape, $int) ; $shapes == $shapes ; callable($shape)
        """,
            "str": """
            $shape.name ; $shape.label ; f"{$$shape:>3}" ; f"{$$shape!r}" ; type($shape).__name__
            "%r" % $shape ; "{0.size}{0.label}".format($shape) ; repr($point)
        """,
            "ints": "list($shape) ; [e.area() for e in $shapes] ; list(map($shape, $ints))",
        }
    ),
    "enums": by_type(
        {
            "color": """
            Color($small) ; Color($int & 7) ; Color[$str] ; Color["GREEN"] ; list(Color)[$small]
            max(Color, key=lambda e: e.value % 3) ; Color($color) ; Color($color.value)
        """,
            "rights": "$rights | $rights ; $rights & $rights ; Right($int & 3)",
            "int": """
                $color.value ; $color.mix($int) ; $color + 1 ; int($rights) ; len(Color)
                len({$color, $color}) ; $ints[$color]
            """,
            "bool": """
            $color is $color ; $color $compare $color ; $color == $small ; $color.is_warm
            bool($rights)
            $color in (Color.RED, Color.BLUE) ; $rights in $rights ; isinstance($color, int)
            $color in TITLES
        """,
            "str": """
                $color.name ; str($color) ; f"{$$color}" ; repr($color) ; TITLES.get($color, $str)
                "%d" % $color
            """,
        }
    ),
    "errors": by_type(
        {
            "error": """
                ValueError($str) ; KeyError($str) ; Fault($int, $str) ; Timeout($int, $str)
                IndexError() ; ValueError($int, $str)
            """,
            "int": """
                check($int) ; attempt($int, $str) ; sum(map(check, $ints))
                sum(check(i) for i in $ints) ; len($error.args) ; $error.size
            """,
            "bool": "isinstance($error, $classes)",
            "str": "str($error) ; repr($error) ; $error.kind ; str($error.args)",
            "ints": "sorted($ints, key=check) ; [check(i) for i in $ints]",
        }
    ),
    "dynamic": by_type(
        {
            "anything": """
            $int ; $str ; $float ; $ints ; $counts ; $pair ; $maybe ; mixed($int) ; mixed($int)
            nest($small, $anything)
            rewrite($anything) ; [$anything, $anything] ; ($anything, $anything) ; {$str: $anything}
            {$anything: $anything} ; as_list($anything)[$small] ; as_dict($anything)["a"]
            $anything[$anything]
            $anything.get("a") ; as_dict($anything).get($str, $anything) ; as_list($anything)[1:]
            $anything + $anything ; as_number($anything) + as_number($anything)
            $anything * $small ; -as_number($anything) ; $anything or $anything
            $anything and $anything ; as_number($anything) / 2
            max($anything, $anything) ; list($anything) ; sorted(as_list($anything))
            [mixed(i) for i in $ints]
            json.loads(json.dumps($anything)) ; json.loads($str) ; as_dict($anything).copy()
            dict.fromkeys([$anything, $anything]) ; {**as_dict($anything), "a": $anything}
            [*$anything]
        """,
            "int": """
                weigh($anything) ; len($anything) ; int($anything)
                [$anything, $anything].count($anything) ; len({$anything, $anything})
            """,
            "float": "float($anything) ; float(as_number($anything))",
            "bool": """
            $anything $compare $anything ; $anything == $anything ; $anything == $int
            $anything is None
            bool($anything) ; isinstance($anything, $class) ; type($anything) is int
            $str in $anything
            $anything in $anything ; $anything is True ; $anything in (1, "a", None)
            $anything in $counts
        """,
            "str": """
            str($anything) ; f"{$$anything}" ; f"{$$anything:>4}" ; "%s" % $anything
            $anything.upper()
            type($anything).__name__ ; json.dumps($anything, sort_keys=$bool) ; ",".join($anything)
        """,
        }
    ),
    "functions": by_type(
        {
            "func": """
            adder($int) ; counter($int) ; twice($func) ; lambda i: $int/i
            lambda i, j=$int: $int/i/j ; cached
            decorated ; functools.partial(gather, $int) ; ACTIONS.get($str, abs) ; $ints.count
            [$func, $func][$small] ; [lambda i: i + j for j in $ints][$small] ; $table.__getitem__
        """,
            "stream": """
            count_up($int) ; walk($small) ; map($func, $stream) ; ($int/i for i in $stream)
            iter($ints)
            filter($func, $stream) ; itertools.chain($stream, $stream)
            itertools.islice($stream, 2)
            (i + j for i, j in zip($stream, $stream)) ; [$stream, $stream][$small]
        """,
            "int": """
            $func($int) ; $$func($$func($int)) ; decorated($int) ; decorated(m=$int, n=$int)
            cached($int)
            paths($int % 40) ; gather($int) ; gather(*$ints)
            gather($int, $int, $int, t=$str, x=$int)
            gather($int, **$counts) ; gather(*$ints, *$ints, n=$int) ; with_default($int)
            sum($stream)
            next($$stream) ; next($$stream, $int) ; max($stream, default=0)
            int(str(cached($bool)) == "True")
        """,
            "bool": "is_even($int % 50) ; $int in $stream ; any($stream) ; $func is $func",
            "ints": """
                list($stream) ; sorted($ints, key=$func) ; cached_list($small)
                [*$stream, *$stream]
            """,
        }
    ),
}

STATEMENTS = {
    "objects": templates("""
        $$shape.size = $int ; $$shape.size += $int ; $$shape.label = $str ; $$shape.extra = $int
        del $$shape.extra ; $$shape.grow($int) ; $$shape += $shape ; $$shape[$small] = $int
        @shape = $$shape
        $$shapes.append($shape) ; $$shapes.sort() ; $$shapes[$small].name += $str ; $$point.x = $int
        $$shape.area = lambda: 7 ; $$shape.sides = $int ; @int, @int = $shape
        $$shapes.remove($shape)
    """),
    "enums": ["if $color is Color.RED:\n    $block", "for @color in Color:\n    $loop"],
    "errors": [
        "if $bool:\n    raise $error",
        "if $bool:\n    raise $error from None",
        "try:\n    $block\nexcept $classes:\n    $block",
        (
            "try:\n    check($int)\n    $block\nexcept $classes as e:\n"
            "    $$str += type(e).__name__\nexcept Exception:\n    $block"
        ),
        "try:\n    raise $error\nexcept $classes as e:\n    $$str += str(e)",
        "try:\n    $$int += $ints[$small] // $small\nexcept Exception as e:\n    $$str += repr(e)",
        (
            "try:\n    $block\n    check($int)\nexcept $classes:\n    $block\nelse:\n    $block\n"
            "finally:\n    $block"
        ),
        (
            "try:\n    try:\n        check($int)\n    finally:\n        $$int += 1\n"
            "except Exception:\n    $block"
        ),
        (
            "try:\n    try:\n        check($int)\n    except $classes:\n        raise $error\n"
            "except Exception as e:\n    $$str += type(e).__name__"
        ),
        "with Guard($$ints, $int):\n    check($int)\n    $block",
        "with Guard($$ints, $int) as i, Guard($$ints, 0):\n    $block/i",
        "with contextlib.suppress($classes):\n    $block\n    check($int)\n    $block",
    ],
    "dynamic": [
        *templates("""
            as_dict($$anything)[$str] = $anything ; as_list($$anything).append($anything)
            $$anything += $anything
            $$anything[$small] = $anything ; @anything, @anything = $anything
            $$anything.pop($anything)
            $$anything = [$$anything] ; as_dict($$anything).update(as_dict($anything))
        """),
        "for @anything in $anything:\n    $loop",
        "for i in $ints:\n    $$anything = [$$anything, i] if i % 2 else {'a': $$anything}",
        "if isinstance($$anything, $class):\n    $block",
        "try:\n    $$anything = $anything\nexcept (TypeError, AttributeError):\n    $block",
        "try:\n    $$int = $int\nexcept Exception:\n    $block",
    ],
    "functions": [
        "def local(i, j=$int):\n    return $int/i/j\n@func = local",
        "def changes(i):\n    $$ints.append(i)\n    return len($$ints)\n@func = changes",
        "def produce():\n    for i in $ints:\n        yield $int/i\n@stream = produce()",
        "def down(i):\n    return $int/i if i <= 0 else down(i - 1) + 1\n@int = down($small)",
        "for i in $$stream:\n    $loop/i",
        "@int, *@ints = $stream",
        "$$func($int)",
        "cached_list($small).append($int)",
    ],
}
