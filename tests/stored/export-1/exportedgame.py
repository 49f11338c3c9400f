# Written by `arcsolve export`. It needs the Python package arcsolve.
from arcsolve.toolkit import Game

LEVELS = [
    "game = \"m0r0\"\nname = \"m0r0-1\"\nbudget = 150\ncolours = [11, 12]\ndirect = [9, 3]\nmirror = [9, 7]\nmap = '''\n###########\n###......##\n##...#....#\n#...###...#\n#..#####..#\n##.######.#\n##.######.#\n#...####..#\n#....#....#\n#....#....#\n#....#...##\n'''\n"
]


class ExportedGame(Game):
    def __init__(self):
        super().__init__("custom-d97a2e06", LEVELS)
