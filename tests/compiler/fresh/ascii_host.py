from typing import Optional

import idna

from chudf import udf


@udf
def ascii_host(host: str) -> Optional[str]:
    """A host name as DNS spells it."""
    try:
        return idna.encode(host, uts46=True).decode("ascii")
    except idna.IDNAError:
        return None
