"""Runs the examples in README.md and docs/. Usage: docs_test.py ARCSOLVE

An example is a line `$ arcsolve ...` or `$ scripts/run ...` in a ```console block. A page's
examples run in order, in a temporary directory that holds a copy of examples/. Each must exit
with 0, or with N if its line has the comment `# exit N`. Slow commands belong in ```sh blocks,
which don't run.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def extract_examples(page):
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        lines = block.replace("\\\n", " ")
        for arguments in re.findall(r"^\$ (?:arcsolve|scripts/run)\b(.*)", lines, re.M):
            yield "arcsolve" + arguments


def run_example(example, working_directory):
    exit_status_match = re.search(r"#.*\bexit (\d)", example)
    result = subprocess.run(
        ["bash", "-c", example],
        cwd=working_directory,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    passed = result.returncode == (int(exit_status_match[1]) if exit_status_match else 0)
    print(f"{'ok' if passed else 'FAILED'}, exit {result.returncode}: {example}")
    if not passed:
        print(result.stdout, result.stderr)
    return passed


def main():
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    results = []
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        with tempfile.TemporaryDirectory() as working_directory:
            shutil.copytree(ROOT / "examples", Path(working_directory) / "examples")
            results += [
                run_example(example, working_directory) for example in extract_examples(page)
            ]
    assert results, "the docs have no examples"
    sys.exit(not all(results))


main()
