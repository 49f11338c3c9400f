"""Tests `play` and coloured board output in tmux. Usage: terminal_test.py ARCSOLVE"""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

TIMEOUT_SECONDS = 60
CORRIDOR_TOML = "game = 'wa30'\nname = 'corridor'\nbudget = 6\nmap = 'PD..H'"  # optimal length 6
MARKS_TOML = "game = 'm0r0'\nname = 'marks'\nmap = '''\nAM.B\n#.#M\n'''"
TERMINAL_MODES_FORMAT = (
    "#{alternate_on} #{cursor_flag} #{wrap_flag} #{mouse_any_flag} #{mouse_sgr_flag}"
)


class TerminalTest(unittest.TestCase):
    def setUp(self):
        temporary_directory = tempfile.TemporaryDirectory()
        self.addCleanup(temporary_directory.cleanup)
        self.working_directory = Path(temporary_directory.name)
        (self.working_directory / "corridor.toml").write_text(CORRIDOR_TOML)
        (self.working_directory / "marks.toml").write_text(MARKS_TOML)
        (self.working_directory / "arcsolve").symlink_to(ARCSOLVE)
        shell = "env -u NO_COLOR PS1='ready> ' HISTFILE= bash --norc --noprofile"
        self.run_tmux(
            "new-session", "-d", "-x", "80", "-y", "24", "-c", self.working_directory, shell
        )
        self.addCleanup(self.run_tmux, "kill-server")
        self.wait_for_text("ready>")

    def run_tmux(self, *arguments):
        command = ["tmux", "-f", os.devnull, "-S", self.working_directory / "socket", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def send_keys(self, *keys):
        self.run_tmux("send-keys", *keys)

    def send_line(self, line):
        self.send_keys("-l", line)
        self.send_keys("Enter")

    def wait_for_text(self, *texts, absent=None):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while True:
            screen = self.run_tmux("capture-pane", "-p")
            if all(text in screen for text in texts) and not (absent and absent in screen):
                return screen
            self.assertLess(time.monotonic(), deadline, f"{texts} is not in:\n{screen}")
            time.sleep(0.02)

    def has_colour(self):
        return "\x1b[" in self.run_tmux("capture-pane", "-p", "-e")

    def get_terminal_modes(self):
        device = self.run_tmux("display-message", "-p", "#{pane_tty}").strip()
        settings = subprocess.check_output(["stty", "-g", "-F", device], text=True)
        return settings, self.run_tmux("display-message", "-p", TERMINAL_MODES_FORMAT)

    def test_status_hint_undo_and_restart(self):
        self.send_line("./arcsolve play corridor.toml")
        self.wait_for_text("0 actions, 6 left", "Wins in 6.", "P^D")
        self.assertTrue(self.has_colour())
        self.send_keys("h")
        self.wait_for_text("Hint: right")
        self.send_keys("Right", "Space")
        self.wait_for_text("2 actions, 4 left", "Wins in 4.", "P>D*", absent="Hint")
        self.send_keys("u", "?")
        self.wait_for_text("Hint: act (space)")
        self.send_keys("Space")
        self.send_keys("Up", "h")
        self.wait_for_text("Can no longer be won", "Hint: undo")
        self.send_keys("u")
        self.wait_for_text("2 actions", "Wins in 4.")
        self.send_keys("r", "u")
        self.wait_for_text("0 actions", "Wins in 6.")
        self.send_keys("d", "Enter", "D", "Right", "Right", "Space", "Left")
        self.wait_for_text("Won in 6 actions")
        self.send_keys("q")
        self.wait_for_text("corridor: won after 6 actions", "right act right right right act")

    def test_undo_after_loss(self):
        self.send_line("./arcsolve play corridor.toml --budget 1")
        self.wait_for_text("Can no longer be won")
        self.send_keys("Left", "Left")
        self.wait_for_text("Lost", "1 action, 0 left")
        self.send_keys("BSpace")
        self.wait_for_text("0 actions, 1 left")

    def test_mark_selection_by_key_and_mouse_with_stdout_redirected(self):
        self.send_line("./arcsolve play marks.toml --json > result.json; echo status $?")
        self.wait_for_text("M1", "M2")
        self.send_keys("3", "F5", "Delete", "Escape", "2")
        self.wait_for_text("1 action,", "M1", "M*")
        self.send_keys("-l", "\x1b[<0;4;3M\x1b[<0;4;3m\x1b[<0;70;3M")
        self.send_keys("Down", "0", "q")
        self.wait_for_text("status 0")
        result = json.loads((self.working_directory / "result.json").read_text())
        self.assertEqual(result["actions"], ["click:1,3", "click:0,1", "down", "deselect"])

    def test_keys_are_handled_during_unlimited_search(self):
        self.send_line("./arcsolve play wa30-8 --time-limit 0 --threads 1; echo status $?")
        self.wait_for_text("0 actions", "Searching...")
        self.send_keys("Up", "Down", "Left")
        self.wait_for_text("3 actions", "Searching...")
        self.send_keys("q")
        self.wait_for_text("playing after 3 actions", "status 0")

    def test_every_exit_path_restores_terminal_modes(self):
        # The shell's line editor changes the terminal modes, so read them while `cat` is running.
        self.send_line("echo before $?; cat")
        self.wait_for_text("before 0")
        initial_modes = self.get_terminal_modes()
        self.send_keys("C-d")
        play_command = shlex.quote("echo $$ > pid; exec ./arcsolve play m0r0-3 --threads 1")
        signals = [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]
        for key_or_signal, expected_status in [
            ("C-c", 3),
            ("q", 0),
            ("C-d", 0),
            *((signal_number, 3) for signal_number in signals),
        ]:
            with self.subTest(way=key_or_signal):
                self.send_line(f"clear; sh -c {play_command}; echo status $?; cat")
                self.wait_for_text("q quit")
                self.assertNotEqual(self.get_terminal_modes(), initial_modes)
                if key_or_signal in signals:
                    os.kill(int((self.working_directory / "pid").read_text()), key_or_signal)
                else:
                    self.send_keys(key_or_signal)
                self.wait_for_text(f"status {expected_status}")
                self.assertEqual(self.get_terminal_modes(), initial_modes)
                self.send_keys("C-d")
                self.wait_for_text("ready>")

    def test_suspend_and_resize(self):
        self.send_line("./arcsolve play corridor.toml")
        self.wait_for_text("q quit")
        self.send_keys("Right", "C-z")
        self.wait_for_text("Stopped", absent="q quit")
        self.send_line("fg")
        self.wait_for_text("1 action,", "q quit")
        self.run_tmux("resize-window", "-y", "8")
        self.wait_for_text("The board needs 9 lines")

    def test_colour_depends_on_tty_no_color_and_term(self):
        for line, expects_colour in [
            ("./arcsolve show corridor.toml", True),
            ("./arcsolve show corridor.toml | cat", False),
            ("NO_COLOR=1 ./arcsolve show corridor.toml", False),
            ("NO_COLOR= ./arcsolve show corridor.toml", True),
            ("TERM=dumb ./arcsolve show corridor.toml", False),
        ]:
            with self.subTest(line=line):
                self.send_line(f"clear; {line}; echo {shlex.quote(line)} gave $?")
                self.wait_for_text(f"{line} gave 0", "P^D . . HH" if expects_colour else "PD..H")
                self.assertEqual(self.has_colour(), expects_colour)
        self.send_line("clear; NO_COLOR=1 ./arcsolve play corridor.toml")
        self.wait_for_text("Wins in 6.")
        self.assertFalse(self.has_colour())

    def test_invalid_invocations_are_rejected(self):
        self.send_line("./arcsolve play corridor.toml < /dev/null; echo status $?")
        self.wait_for_text("play needs a terminal", "status 2")
        self.send_line("clear; ./arcsolve play corridor.toml --heuristic odd; echo again $?")
        self.wait_for_text("'odd'", "again 2")
        self.assertEqual(self.run_tmux("display-message", "-p", "#{alternate_on}"), "0\n")


if __name__ == "__main__":
    if not shutil.which("tmux"):
        print("skipped: tmux is not installed")
        sys.exit(77)
    ARCSOLVE = Path(sys.argv.pop(1)).resolve()
    unittest.main()
