import os

import pytest

from flipwise.solver import InputError
from flipwise.solver.common.files import (
    atomic_output,
    check_writable,
    read_input,
    write_atomic,
)


def test_reading_keeps_to_its_limit(tmp_path):
    file = tmp_path / "a"
    file.write_bytes(b"x" * 2**20)
    assert len(read_input(file, 2**20)) == 2**20
    file.write_bytes(b"x" * (2**20 + 1))
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read_input(file, 2**20)


@pytest.mark.parametrize("name", ["absent", ".", "a\0b"])
def test_what_cannot_be_read(tmp_path, name):
    with pytest.raises(InputError, match="cannot read"):
        read_input(tmp_path / name)


def test_an_interrupted_write_loses_nothing(tmp_path):
    (file := tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_output(file) as stream:
        stream.write("new")
        stream.flush()
        raise KeyboardInterrupt
    assert file.read_text() == "old" and os.listdir(tmp_path) == ["a"]


def test_writing_keeps_links_and_permissions(tmp_path):
    (file := tmp_path / "a").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    write_atomic(link, "\u00eb\n")
    assert link.is_symlink() and file.read_bytes() == b"\xc3\xab\n"
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomic(pipe, "text")
        assert reader.read() == "text" and pipe.is_fifo()


@pytest.mark.parametrize("name", [".", "absent/a"])
@pytest.mark.parametrize("attempt", [check_writable, lambda path: write_atomic(path, "")])
def test_what_cannot_be_written(tmp_path, name, attempt):
    with pytest.raises(InputError, match="cannot write"):
        attempt(tmp_path / name)
