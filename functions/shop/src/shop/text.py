from slugify import slugify

from chudf import udf


@udf(deterministic=True)
def product_slug(title: str) -> str:
    return slugify(title, max_length=40, word_boundary=True)
