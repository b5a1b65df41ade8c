import tldextract

from chudf import udf

# The list of suffixes that comes with the package, so that nothing is downloaded.
EXTRACT = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)


@udf
def site_domain(referrer: str) -> str:
    """The domain that someone has registered."""
    parts = EXTRACT(referrer)
    return f"{parts.domain}.{parts.suffix}".lower() if parts.suffix else ""
