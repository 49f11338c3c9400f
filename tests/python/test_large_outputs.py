"""The command writes long replays in bounded memory."""

import json
import resource
import subprocess
from pathlib import Path

import pytest

import arcsolve

COMMAND = Path(arcsolve.__file__).with_name("arcsolve")


def run_replay(directory, action_count, options, memory_bytes=600_000 << 10):
    (directory / "actions.txt").write_text("up down " * (action_count // 2))
    arguments = ["replay", "wa30-9", "--budget", "none", "--actions", "actions.txt", *options]
    return subprocess.run(
        [COMMAND, *arguments],
        cwd=directory,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes)),
    )


def test_frames_are_streamed(tmp_path):
    result = run_replay(tmp_path, 10_000, ["--frames"])
    assert result.returncode == 0, result.stderr
    assert result.stdout.count(b"]]", result.stdout.index(b'"frames"')) == 10_000


def test_json_and_html_of_max_length_replay_fit_memory_limit(tmp_path):
    result = run_replay(tmp_path, 200_000, ["--json", "--html", "page.html"])
    assert result.returncode == 0, result.stderr
    assert len(json.loads(result.stdout)["states"]) == 200_000
    assert (tmp_path / "page.html").read_text().count('"patch"') == 200_001


@pytest.mark.parametrize("megabytes", [60, 100])
def test_running_out_of_memory_is_an_error(tmp_path, megabytes):
    result = run_replay(tmp_path, 200_000, ["--html", "page.html"], megabytes << 20)
    assert (result.returncode, result.stderr) == (3, b"arcsolve: out of memory\n")
    assert not (tmp_path / "page.html").exists()
