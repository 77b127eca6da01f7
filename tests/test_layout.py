import os
import subprocess
import sys
import tomllib

from tests.support import ROOT


def test_encodings_does_not_shadow_the_standard_library():
    assert not (ROOT / "encodings" / "__init__.py").exists()
    script = "import encodings.cp1252, flipwise.encodings.horizon; print(encodings.__file__)"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment)
    assert not printed.decode().startswith(str(ROOT / "encodings"))


def test_every_source_folder_is_packaged():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    parts = [ROOT / part for part in ("cli", "encodings", "solver")]
    folders = {file.parent.relative_to(ROOT) for part in parts for file in part.rglob("*.py")}
    assert set(listed) == {".".join(("flipwise", *folder.parts)) for folder in folders}
    assert all((part / "py.typed").exists() for part in parts)
