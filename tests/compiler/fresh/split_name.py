import nameparser

from chudf import udf


@udf
def split_name(full_name: str) -> tuple[str, str, str]:
    """A person's title, first name and last name."""
    name = nameparser.parse(full_name)
    return name.title, name.given, name.family
