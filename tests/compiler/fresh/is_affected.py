from typing import Optional

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from chudf import udf

AFFECTED = SpecifierSet(">=1.4,<2.7.3,!=2.2.*")


@udf
def is_affected(release: str) -> Optional[bool]:
    """Whether a downloaded release has the fault of an advisory."""
    try:
        return AFFECTED.contains(Version(release), prereleases=True)
    except InvalidVersion:
        return None
