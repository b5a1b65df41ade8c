import emoji

from chudf import udf


@udf
def spelled_emoji(message: str) -> str:
    """A chat message with each emoji as a word, for a search index."""
    return " ".join(emoji.demojize(message, delimiters=(" ", " ")).split())
