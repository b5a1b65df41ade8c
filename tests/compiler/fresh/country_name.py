from typing import Optional

import pycountry

from chudf import udf


@udf
def country_name(country_code: str) -> Optional[str]:
    """The name for an ISO code of two or three letters."""
    code = country_code.strip().upper()
    if len(code) == 2:
        country = pycountry.countries.get(alpha_2=code)
    else:
        country = pycountry.countries.get(alpha_3=code)
    return country.name if country else None
