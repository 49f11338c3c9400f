"""Runs the `arcsolve` command, which is bundled with the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # execv would inherit Python's SIG_IGN
    os.execv(Path(__file__).with_name("arcsolve"), ["arcsolve", *sys.argv[1:]])


if __name__ == "__main__":
    main()
