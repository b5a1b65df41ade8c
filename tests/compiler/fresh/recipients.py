from email.utils import getaddresses

from chudf import udf


@udf
def recipients(to_header: str) -> list[str]:
    """The addresses in a mail's To header."""
    return [address.lower() for _, address in getaddresses([to_header]) if "@" in address]
