"""Measures the latency of `arcsolve play` on a pseudoterminal."""

import os
import pty
import select
import subprocess
import termios
import time
from pathlib import Path

TIMEOUT_SECONDS = 20
ROWS_AND_COLUMNS = (80, 240)  # fits the largest board
KEY_PRESS_COUNT = 20
SPACE = b" "
UNDO = b"u"


def wait_for_text(master_fd: int, text: bytes, start_time: float) -> float:
    output = b""
    while text not in output:
        if not select.select([master_fd], [], [], TIMEOUT_SECONDS)[0]:
            raise RuntimeError(f"play did not show {text!r}")
        output += os.read(master_fd, 1 << 16)
    return time.perf_counter() - start_time


def measure_play_latency(arcsolve: Path, level: Path) -> dict[str, float]:
    """Returns the seconds to the first screen, and the maximum key latency during a search."""
    master_fd, slave_fd = pty.openpty()
    termios.tcsetwinsize(slave_fd, ROWS_AND_COLUMNS)
    start_time = time.perf_counter()
    process = subprocess.Popen(
        [arcsolve, "play", level],
        stdin=slave_fd,
        stdout=slave_fd,
        env=os.environ | {"TERM": "xterm"},
    )
    try:
        startup_seconds = wait_for_text(master_fd, b"q quit", start_time)
        latencies = []
        for key, text in [(SPACE, b", 1 action,"), (UNDO, b", 0 actions,")] * (
            KEY_PRESS_COUNT // 2
        ):
            time.sleep(0.02)  # lets the search for a hint begin
            start_time = time.perf_counter()
            os.write(master_fd, key)
            latencies.append(wait_for_text(master_fd, text, start_time))
    finally:
        process.kill()
        process.wait()
        os.close(master_fd)
        os.close(slave_fd)
    return {
        "play, the first screen": startup_seconds,
        f"play, the slowest of {KEY_PRESS_COUNT} keys": max(latencies),
    }
