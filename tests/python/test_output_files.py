"""Python calls overwrite no input or other output, and processes share an oracle's file."""

import subprocess
import sys
from pathlib import Path

import pytest

import arcsolve

WRITER_SCRIPT = """
import os, sys, arcsolve
oracle = arcsolve.Oracle("wa30-1", work_dir=sys.argv[1])
for plan in sys.argv[2:]:
    oracle.learn(plan)
os._exit(0)  # as a worker of multiprocessing does
"""

MALLOC_PROBE = """
import ctypes, sys
if sys.argv[1] == "import":
    import arcsolve
class Statistics(ctypes.Structure):
    _fields_ = [("counters", ctypes.c_size_t * 10)]
libc = ctypes.CDLL(None)
libc.malloc.restype, libc.mallinfo2.restype = ctypes.c_void_p, Statistics
libc.free(ctypes.c_void_p(libc.malloc(16 << 20)))  # raises glibc's default mmap threshold
mapped_count = libc.mallinfo2().counters[3]
libc.malloc(8 << 20)
print(libc.mallinfo2().counters[3] - mapped_count)
"""


@pytest.mark.parametrize(
    "call",
    [
        lambda: arcsolve.solve("level.toml", html="level.toml"),
        lambda: arcsolve.solve(arcsolve.load("level.toml").step("up"), certificate="level.toml"),
        lambda: arcsolve.solve("m0r0-1", certificate="new", html="new"),
        lambda: arcsolve.prove("m0r0-1", work_dir="work", certificate="work/manifest"),
        lambda: arcsolve.prove_always("level.toml", "true", certificate="level.toml"),
        lambda: arcsolve.check("m0r0-1", certificate="proof", html="proof"),
        lambda: arcsolve.grade("run.jsonl", html="run.jsonl"),
        lambda: arcsolve.grade("run.jsonl", levels=["level.toml"], html="level.toml"),
    ],
)
def test_conflicting_paths_are_rejected(call, tmp_path, monkeypatch):
    def read_files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    monkeypatch.chdir(tmp_path)
    Path("level.toml").write_text(arcsolve.load("m0r0-1").toml)
    Path("run.jsonl").write_text('{"data": {"game_id": "m0r0", "action_input": {"id": 1}}}')
    arcsolve.solve("m0r0-1", certificate="proof")
    expected = read_files()
    with pytest.raises(arcsolve.InputError, match=r"overwrite this input|write the same file"):
        call()
    assert read_files() == expected


def test_concurrent_processes_persist_all_plans(tmp_path):
    level = arcsolve.load("wa30-1")
    prefixes = [
        ["left"] * left_count + ["up"] * up_count + ["right"]
        for left_count in range(5)
        for up_count in range(8)
    ]
    plans = [(prefix, arcsolve.solve(level.after(prefix)).actions) for prefix in prefixes]
    plan_strings = [" ".join(prefix + actions) for prefix, actions in plans]
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER_SCRIPT, tmp_path, *plan_strings[index::2]])
        for index in range(2)
    ]
    assert [writer.wait() for writer in writers] == [0, 0]

    positions = [
        level.after((prefix + actions)[:count])
        for prefix, actions in plans
        for count in range(len(prefix + actions))
    ]
    # time_limit prevents any search, so an upper bound can come only from the file.
    oracle = arcsolve.Oracle(level, work_dir=tmp_path, time_limit=1e-9)
    assert (oracle.ask_batch(positions).upper < arcsolve.NO_WIN).all()


def test_importing_leaves_the_allocator_unchanged():
    def count_mapped_blocks(mode):
        return int(subprocess.check_output([sys.executable, "-c", MALLOC_PROBE, mode]))

    assert count_mapped_blocks("import") == count_mapped_blocks("plain") == 0
