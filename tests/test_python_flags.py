import subprocess
import sys

import pytest
import python_flags


@pytest.fixture
def system_python(tmp_path, monkeypatch):
    """Gives the system's Python a shared library, and an archive built from the given C."""

    def build(source):
        (tmp_path / "part.c").write_text(source)
        subprocess.run("cc -c part.c && ar rc libpythonX.a part.o", shell=True, cwd=tmp_path)
        (tmp_path / "libpythonX.so").touch()

    folder = str(tmp_path)
    variables = {"LIBPL": folder, "LIBDIR": folder, "LIBRARY": "libpythonX.a", "LDVERSION": "X"}
    monkeypatch.setattr(python_flags, "variable", lambda name: variables.get(name, ""))
    monkeypatch.setattr(sys, "base_prefix", "/usr")
    return build


def test_a_whole_archive_is_linked_statically(system_python):
    system_python("int digest(void) { return 1; }")
    assert "libpythonX.a" in python_flags.link_flags("auto")


def test_an_archive_that_lacks_parts_gives_way_to_the_shared_library(system_python):
    system_python("int absent(void); int digest(void) { return absent(); }")
    assert "-lpythonX" in python_flags.link_flags("auto").split()
    with pytest.raises(SystemExit, match=r"LINK=static.*choose another LINK"):
        python_flags.link_flags("static")
