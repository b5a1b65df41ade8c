from typing import Optional

from email_validator import EmailNotValidError, validate_email

from chudf import udf


@udf
def normal_email(address: str) -> Optional[str]:
    """A valid address in its normal form."""
    try:
        return validate_email(address.strip(), check_deliverability=False).normalized
    except EmailNotValidError:
        return None
