"""A fake ARC-AGI-3 toolkit whose objects have the real toolkit's interfaces."""

import sys
from enum import Enum
from types import SimpleNamespace

import pytest

import arcsolve


class GameState(str, Enum):
    NOT_FINISHED = "NOT_FINISHED"
    WIN = "WIN"
    GAME_OVER = "GAME_OVER"


class GameAction(Enum):
    RESET, ACTION1, ACTION2, ACTION3, ACTION4, ACTION5, ACTION6, ACTION7 = range(8)

    @classmethod
    def from_id(cls, action_id):
        return cls(action_id)


class Observation:
    def __init__(self, frames, **fields):
        self.__dict__.update(fields)
        self._frames = frames

    @property
    def frame(self):
        return self._frames


class Environment:
    def __init__(self, game):
        self.game = game
        self.levels = arcsolve.levels(game)
        self.levels_completed = 0
        self.observation_space = self.reset()

    def reset(self):
        self.position = arcsolve.load(self.levels[self.levels_completed])
        return self.make_observation(GameAction.RESET, {}, [self.position.frame()])

    def step(self, action, data=None):
        is_click = action is GameAction.ACTION6
        self.position = self.position.step(f"pixel:{data['x']},{data['y']}" if is_click else action)
        frames = [self.position.frame()]
        self.levels_completed += self.position.outcome == "won"
        if self.position.outcome == "won" and self.levels_completed < len(self.levels):
            frames += self.reset().frame
        return self.make_observation(action, data or {}, frames)

    def make_observation(self, action, data, frames):
        states = dict(zip(("playing", "won", "lost"), GameState, strict=True))
        return Observation(
            frames,
            game_id=f"{self.game}-0",
            state=states[self.position.outcome],
            levels_completed=self.levels_completed,
            action_input=SimpleNamespace(id=action, data=data, reasoning=object()),
        )


@pytest.fixture
def toolkit(monkeypatch):
    """Returns a fake arcade and installs fake `arc_agi` and `arcengine` modules."""
    arcade = SimpleNamespace(make=Environment, GameAction=GameAction)
    monkeypatch.setitem(sys.modules, "arcengine", SimpleNamespace(GameAction=GameAction))
    monkeypatch.setitem(sys.modules, "arc_agi", SimpleNamespace(Arcade=lambda: arcade))
    return arcade
