"""Marks the functions of tests/compiler/cases."""


def case(*answered, others=()):
    """The kernel must answer the first rows, and may hand back the others and the random ones.

    The row of a function with one argument is that argument.
    """

    def mark(function):
        def rows(given):
            return [(row,) if function.__code__.co_argcount == 1 else row for row in given]

        function.must_answer, function.may_hand_back = rows(answered), rows(others)
        return function

    return mark
