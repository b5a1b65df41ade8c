from num2words import num2words

from chudf import udf


@udf
def amount_in_words(cents: int) -> str:
    """An amount as a cheque spells it."""
    dollars, rest = divmod(cents, 100)
    return f"{num2words(dollars).capitalize()} and {rest:02d}/100"
