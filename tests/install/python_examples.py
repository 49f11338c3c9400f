"""Runs the manual's Python examples that need only the package and NumPy."""

import re
from pathlib import Path

examples = [
    (page.name, example)
    for page in sorted((Path(__file__).parents[2] / "docs").glob("*.md"))
    for example in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    if set(re.findall(r"^import (\w+)", example, re.MULTILINE)) <= {"arcsolve", "numpy"}
]
assert examples, "the docs have no examples"
for page, example in examples:
    exec(compile(example, page, "exec"), {})
    print(f"ok: {page}")
