"""The newest engine as a server: real HTTP and TCP on loopback, and the Python driver.

chDB's sessions refuse to listen, so a host process runs one query that opens the ports and then
sleeps. Clients change what a worker reads, which the embedded engine cannot show. Like a packaged
server, it runs under a seccomp filter, which its workers inherit.
"""

from __future__ import annotations

import http.client
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from xml.sax.saxutils import escape

import seccomp
from engine import BUILD, DEPS, EngineError

HOST = "127.0.0.1"

_SERVE = """
    SYSTEM START LISTEN HTTP; SYSTEM START LISTEN TCP;
    SELECT getServerPort('http_port'), getServerPort('tcp_port') INTO OUTFILE 'ports';
    SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null
"""


class Server:
    """`config` holds the descriptors, named *_function.xml, and `scripts` is user_scripts."""

    def __init__(
        self, folder: Path, xml: str = "", is_confined: bool = True, **own_settings: object
    ) -> None:
        """`xml` and `own_settings` add to the server's configuration."""
        self.config, self.scripts = folder / "config", folder / "scripts"
        self.config.mkdir()
        self.scripts.mkdir()
        driver = subprocess.check_output([BUILD / "chudf-driver", "--driver-file"])
        (self.config / "python_driver.xml").write_bytes(driver)
        settings = {
            "listen_host": HOST,
            # The system chooses free ports, so that servers can run side by side.
            "http_port": 0,
            "tcp_port": 0,
            "user_scripts_path": f"{self.scripts}/",
            "user_defined_executable_functions_config": self.config / "*_function.xml",
            "allow_experimental_executable_udf_drivers": 1,
            "user_defined_executable_function_drivers_config": self.config / "*_driver.xml",
            "dynamic_user_defined_executable_functions_path": f"{folder}/created/",
            **own_settings,
        }
        elements = (f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in settings.items())
        (folder / "config.xml").write_text(f"<clickhouse>{''.join(elements)}{xml}</clickhouse>")
        self.host = subprocess.Popen(
            [DEPS / "venv/bin/python", __file__, *["confined"] * is_confined],
            stdin=subprocess.PIPE,
            env={**os.environ, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}", "TZ": "UTC"},
            cwd=folder,
            start_new_session=True,
        )
        ports = folder / "ports"
        while not (ports.exists() and ports.read_text().endswith("\n")):
            if self.host.poll() is not None:
                raise EngineError(f"the server ended with status {self.host.returncode}")
            time.sleep(0.01)
        self.http_port, self.tcp_port = map(int, ports.read_text().split())

    def http(self, sql: str, **parameters: object) -> bytes:
        """Plain HTTP. `parameters` go in the URL, as settings or client_protocol_version do."""
        connection = http.client.HTTPConnection(HOST, self.http_port, timeout=120)
        try:
            options = urlencode({"wait_end_of_query": 1, **parameters})
            connection.request("POST", f"/?{options}", sql.encode())
            response = connection.getresponse()
            answer = response.read()
        finally:
            connection.close()
        if response.status != 200:
            raise EngineError(answer.decode(errors="replace"))
        return answer

    def rows(self, sql: str, **parameters: object) -> list[list[Any]]:
        answer = self.http(sql, default_format="JSONCompactEachRow", **parameters)
        return [json.loads(line) for line in answer.splitlines()]

    def connect_client(self) -> Any:
        """clickhouse-connect, the official Python client, which speaks HTTP."""
        import clickhouse_connect

        return clickhouse_connect.get_client(host=HOST, port=self.http_port)

    def tcp_client(self) -> Any:
        """clickhouse-driver, which speaks the native protocol."""
        import clickhouse_driver

        return clickhouse_driver.Client(HOST, self.tcp_port)

    def reload(self) -> None:
        """chDB does not watch descriptors."""
        self.http("SYSTEM RELOAD FUNCTIONS")

    def close(self) -> None:
        """Ends the host and every worker that it started."""
        if self.host.returncode is None:
            os.killpg(self.host.pid, signal.SIGKILL)
            self.host.communicate()


def _end_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    import chdb

    # The engine would take an open stdin for a table's data.
    threading.Thread(target=_end_with_parent, args=[os.dup(0)], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if "confined" in sys.argv:
        seccomp.apply()
    sys.exit(chdb._chdb.query(_SERVE, "TSV").error_message())
