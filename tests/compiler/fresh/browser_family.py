from ua_parser import parse_user_agent

from chudf import udf


@udf
def browser_family(user_agent: str) -> tuple[str, str]:
    """The browser and its major version."""
    browser = parse_user_agent(user_agent)
    if browser is None:
        return "Other", ""
    return browser.family, browser.major or ""
