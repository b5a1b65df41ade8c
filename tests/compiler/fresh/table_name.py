import inflection

from chudf import udf


@udf
def table_name(class_name: str) -> str:
    """The table that holds the objects of a class."""
    return inflection.pluralize(inflection.underscore(class_name))
