from http.cookies import CookieError, SimpleCookie
from typing import Optional

from chudf import udf


@udf
def session_id(cookie_header: str) -> Optional[str]:
    """The session's cookie in a Cookie header."""
    cookies = SimpleCookie()
    try:
        cookies.load(cookie_header)
    except CookieError:
        return None
    morsel = cookies.get("sid")
    return morsel.value if morsel else None
