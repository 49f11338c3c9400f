#!/usr/bin/env python3
"""Solves the official levels, checks each certificate, and prints the tables of docs/records.md."""

import sys
import tempfile
import textwrap
from pathlib import Path

from harness import Row, make_parser, print_rows, run

# The best plan and lower bound in the repository star-ga/naes-t1.
PUBLIC_RECORDS = {
    "wa30-1": (26, 26),
    "wa30-2": (46, 46),
    "wa30-3": (67, 67),
    "wa30-4": (43, 43),
    "wa30-5": (91, 91),
    "wa30-6": (46, 46),
    "wa30-7": (36, 36),
    "wa30-8": (91, 57),
    "wa30-9": (57, 50),
    "m0r0-1": (15, 15),
    "m0r0-2": (23, 23),
    "m0r0-3": (53, 53),
    "m0r0-4": (11, 11),
    "m0r0-5": (39, 39),
    "m0r0-6": (38, 38),
}


def measure_level(arcsolve: Path, level: str, seconds: float) -> tuple[Row, list[str]]:
    with tempfile.TemporaryDirectory() as directory:
        certificate = Path(directory) / "proof.cert"
        common_arguments = [level, "--json", "--certificate", certificate, "--time-limit"]
        solve_result = run([arcsolve, "solve", *common_arguments, seconds], kill_after=seconds + 60)
        check_result = run([arcsolve, "check", *common_arguments, 0], kill_after=2 * seconds + 60)
        if check_result.json()["status"] != "valid":
            sys.exit(f"{level}: {check_result.stdout}")
        solution = solve_result.json()
        row = {
            "level": level,
            "plan": solution["length"],
            "bound": solution["lower_bound"],
            "public plan": PUBLIC_RECORDS[level][0],
            "public bound": PUBLIC_RECORDS[level][1],
            "solve, s": round(solve_result.seconds, 3),
            "check, s": round(check_result.seconds, 3),
            "certificate, KB": round(certificate.stat().st_size / 1000),
        }
    return row, solution["actions"]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("levels", nargs="*", default=list(PUBLIC_RECORDS), metavar="LEVEL")
    parser.add_argument("--seconds", type=float, default=60, help="for each level (default: 60)")
    options = parser.parse_args()
    if unknown := set(options.levels) - set(PUBLIC_RECORDS):
        parser.error(f"not an official level: {', '.join(sorted(unknown))}")
    results = [measure_level(options.arcsolve, level, options.seconds) for level in options.levels]
    print_rows([row for row, _ in results], options.json)
    for row, plan in [] if options.json else results:
        print(f"**{row['level']}**, {len(plan)} actions:")
        print(textwrap.fill(f"`{' '.join(plan)}`", 100), end="\n\n")


if __name__ == "__main__":
    main()
