import shlex

from chudf import udf


@udf
def command_flags(command_line: str) -> list[str]:
    """The options in a logged shell command, without their values."""
    try:
        words = shlex.split(command_line)
    except ValueError:
        return []
    return [word.partition("=")[0] for word in words[1:] if word.startswith("-")]
