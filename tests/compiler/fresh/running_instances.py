import json

import jmespath

from chudf import udf

RUNNING = jmespath.compile("instances[?state.name == 'running'].id")


@udf
def running_instances(audit_record: str) -> list[str]:
    """The machines that an audit record shows as running."""
    return RUNNING.search(json.loads(audit_record)) or []
