"""Recognising a picture. Reading one needs the extra `pictures`."""

import json
import re
import shlex
import sys
from importlib.metadata import requires
from importlib.util import find_spec

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.figures.model import Sketch

MAX_PICTURE_BYTES = 64 * 2**20

_MODULES = ("cv2", "onnxruntime", "PIL", "rapidocr")
_READ = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_NOT_READ = {
    "a GIF": rb"GIF8[79]a",
    "a BMP": rb"BM....\0\0\0\0",
    "a TIFF": rb"II\*\0|MM\0\*",
    "a PDF": rb"%PDF-",
    "an HEIC or AVIF picture": rb"....ftyp(hei|mif|avi)",
}


def is_picture(content: bytes) -> bool:
    for kind, start in _NOT_READ.items():
        if re.match(start, content, re.DOTALL):
            raise InputError(f"the figure is {kind}, which is not read: save it as PNG or JPEG")
    return _READ.match(content) is not None


def read_picture(content: bytes, deadline: Deadline) -> Sketch:
    if len(content) > MAX_PICTURE_BYTES:
        raise InputError(f"the picture is larger than the limit of {MAX_PICTURE_BYTES >> 20} MiB")
    if not all(map(find_spec, _MODULES)):
        raise InputError(
            f"pictures need the extra flipwise[pictures]. Install it with: {_install_command()}"
        )
    from flipwise.solver.figures.vision.read import read

    return read(content, deadline)


def _install_command() -> str:
    """It names the extra's packages, since no index has flipwise itself."""
    needs = (need.partition(";") for need in requires("flipwise") or ())
    packages = [name.strip() for name, _, marker in needs if '"pictures"' in marker]
    return " ".join([shlex.quote(sys.executable), "-m pip install", *map(json.dumps, packages)])
