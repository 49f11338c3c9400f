"""Shared code of the benchmark scripts: timed processes and Markdown tables."""

import argparse
import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = Mapping[str, object]


@dataclass(frozen=True)
class ProcessResult:
    status: int  # negative for a signal
    stdout: str
    stderr: str
    seconds: float
    resident_bytes: int

    def json(self) -> dict[str, Any]:
        if self.status not in (0, 1, 3):
            raise RuntimeError(f"exit status {self.status}: {self.stderr}")
        return dict(json.loads(self.stdout))


def run(
    command: Sequence[object],
    working_directory: Path | None = None,
    *,
    interrupt_after: float | None = None,
    kill_after: float = 600,
) -> ProcessResult:
    """Runs `command`, and measures the wall time from process creation to exit."""
    with (
        tempfile.TemporaryFile("w+", errors="replace") as stdout,  # `unpack` writes bytes
        tempfile.TemporaryFile("w+") as stderr,
    ):
        start_time = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=working_directory,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )
        timers = [
            threading.Timer(delay, os.kill, (process.pid, signal_number))
            for delay, signal_number in (
                (interrupt_after, signal.SIGINT),
                (kill_after, signal.SIGKILL),
            )
            if delay is not None
        ]
        for timer in timers:
            timer.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            seconds = time.perf_counter() - start_time
            for timer in timers:
                timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        return ProcessResult(
            process.returncode, stdout.read(), stderr.read(), seconds, usage.ru_maxrss << 10
        )


def make_parser(description: str | None, *, runs_command: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each row")
    if runs_command:
        parser.add_argument(
            "--arcsolve",
            type=lambda path: Path(path).resolve(),
            default=Path(__file__).resolve().parents[1] / "build" / "arcsolve",
            help="the command's path (default: build/arcsolve)",
        )
    return parser


def format_cell(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value).replace("|", "\\|")


def print_rows(rows: Sequence[Row], as_json: bool) -> None:
    if as_json:
        print("\n".join(map(json.dumps, rows)), flush=True)
        return
    print("| " + " | ".join(rows[0]) + " |")
    print("|" + "".join("---|" if isinstance(value, str) else "--:|" for value in rows[0].values()))
    for row in rows:
        print("| " + " | ".join(map(format_cell, row.values())) + " |")
    print(flush=True)
