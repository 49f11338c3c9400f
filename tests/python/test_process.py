import subprocess
import sys

import pytest

DAEMON_SCRIPT = """
import threading, arcsolve
searching = threading.Event()
def on_progress(progress):
    searching.set()
    {callback}
def search():
    while True:
        arcsolve.solve(arcsolve.load("wa30-8"), threads=2, time_limit=None, on_progress=on_progress)
threading.Thread(target=search, daemon=True).start()
searching.wait()
"""


def run_python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("callback", ["pass", "while True: threading.Event().wait(0.001)"])
def test_python_exits_while_a_daemon_thread_searches(callback):
    result = run_python("-c", DAEMON_SCRIPT.format(callback=callback))
    assert (result.returncode, result.stderr) == (0, "")


def test_main_module_runs_cli():
    result = run_python("-m", "arcsolve", "solve", "m0r0-4", "--budget", "10")
    assert result.returncode == 1
    assert result.stdout.startswith("m0r0-4: unwinnable")
