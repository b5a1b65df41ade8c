#!/usr/bin/env chudf
from urllib.parse import urlsplit

from chudf import udf


@udf(deterministic=True, on_error="default")
def url_host(url: str) -> str:
    """The host of a URL in lower case, with international names decoded. Empty if it has none."""
    return (urlsplit(url).hostname or "").encode("idna").decode("idna")
