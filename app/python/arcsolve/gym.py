"""Gymnasium environments. Importing this module registers them as `arcsolve/Levels-v0`."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from numbers import Integral
from types import EllipsisType
from typing import TYPE_CHECKING, Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._core import Batch, InputError, Position, to_position
from ._levels import to_positions
from ._pictures import PALETTE

if TYPE_CHECKING:
    from ._core import Level

_Frames: TypeAlias = NDArray[np.uint8]
_Info: TypeAlias = dict[str, Any]
_Seeds: TypeAlias = int | Sequence[int | None] | NDArray[np.integer[Any]] | None
_METADATA: _Info = {"render_modes": ["rgb_array"], "render_fps": 5}
_DEFAULT_MAX_STEPS = 1000
_NO_TIME_LIMIT = -1  # Gymnasium's value of `max_episode_steps`


def _has_make_time_limit() -> bool:
    """Whether a `gymnasium.make` call on the stack got `max_episode_steps`, or a spec with it.

    `make` applies that limit in a wrapper, and does not pass it to the environment. Registering the
    default limit instead would override a larger `max_steps`.
    """
    frame = inspect.currentframe()
    while frame and frame.f_code is not gymnasium.make.__code__:
        frame = frame.f_back
    arguments = frame.f_locals if frame else {}
    return (
        arguments.get("max_episode_steps") is not None
        or getattr(arguments.get("id"), "max_episode_steps", None) is not None
    )


def _check_option_names(options: _Info, known_names: Sequence[str]) -> None:
    for name in options:
        if name not in known_names:
            raise InputError(f"unknown reset option {name!r}; the options are {list(known_names)}")


def _count_codes(level: Position) -> int:
    return 1 + max(level.codes.values())


class VectorEnv(gymnasium.vector.VectorEnv):  # type: ignore[type-arg]
    """Runs `num_envs` episodes in one `Batch`, with the results of Gymnasium's `SyncVectorEnv`."""

    def __init__(
        self,
        levels: Level | Sequence[Level],
        num_envs: int = 1,
        *,
        step_cost: float = 0.0,
        max_steps: int | EllipsisType | None = ...,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        """Each episode samples one of `levels`. The reward is 1 for a win, minus `step_cost`.

        `max_steps` defaults to 1000, or to no limit if `max_episode_steps` is given.
        """
        self.levels = to_positions(levels)
        if not self.levels or num_envs < 1:
            raise InputError(
                f"len(levels) ({len(self.levels)}) and num_envs ({num_envs}) must be at least 1"
            )
        if any(level.outcome != "playing" for level in self.levels):
            raise InputError("an episode cannot start where the level is already won or lost")
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}")
        if max_episode_steps not in (None, _NO_TIME_LIMIT) and not (
            isinstance(max_episode_steps, Integral) and int(max_episode_steps) > 0
        ):
            raise InputError(
                f"max_episode_steps must be a positive integer or -1, not {max_episode_steps!r}"
            )
        if isinstance(max_steps, EllipsisType):
            max_steps = _DEFAULT_MAX_STEPS if max_episode_steps is None else None
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**_METADATA, "autoreset_mode": self.autoreset_mode}
        self.num_envs, self.render_mode = num_envs, render_mode
        self.step_cost, self.max_steps = step_cost, max_steps
        self.max_episode_steps = None if max_episode_steps == _NO_TIME_LIMIT else max_episode_steps
        self._codes = max(map(_count_codes, self.levels))
        self.single_observation_space = spaces.Box(0, len(PALETTE) - 1, (64, 64), np.uint8)
        self.single_action_space = spaces.Discrete(self._codes)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.batch = Batch(self.levels[:1] * num_envs)
        self._steps = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, np.bool_)
        # By episode index. An episode that was never seeded draws from `np_random`.
        self._generators: dict[int, np.random.Generator] = {}

    def reset(self, *, seed: _Seeds = None, options: _Info | None = None) -> tuple[_Frames, _Info]:
        """Resets every episode, or those in `options["reset_mask"]`.

        They start on `options["level"]`, if that is given. An integer `seed` gives episode i the
        seed `seed + i`.
        """
        options = options or {}
        _check_option_names(options, ("level", "reset_mask"))
        reset_mask = np.asarray(options.get("reset_mask", np.ones_like(self._ended)))
        if reset_mask.dtype != np.bool_ or reset_mask.shape != self._ended.shape:
            raise InputError(
                f"reset_mask must be a 1-D array of {self.num_envs} booleans, "
                f"not {reset_mask.dtype} of shape {reset_mask.shape}"
            )
        levels = self._select_levels(options.get("level"))
        self._generators |= {
            index: seeding.np_random(episode_seed)[0]
            for index, episode_seed in enumerate(self._expand_seeds(seed))
            if reset_mask[index] and episode_seed is not None
        }
        if isinstance(seed, int):
            super().reset(seed=seed)
        self._reset_episodes(reset_mask, levels)
        return self._render_frames(), self._make_info()

    def step(
        self, actions: NDArray[np.integer[Any]] | Sequence[int]
    ) -> tuple[_Frames, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], _Info]:
        """Applies action codes. A code that a level lacks is a no-op, and 0 restarts the level."""
        codes = np.asarray(actions)
        if codes.size > 0 and not (
            codes.dtype.kind in "iu" and 0 <= codes.min() <= codes.max() < self._codes
        ):
            raise InputError(f"the action codes must be integers from 0 to {self._codes - 1}")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            raise InputError(
                f"episode {self._ended.argmax()} has ended, and autoreset is disabled; "
                'call reset(options={"reset_mask": mask}) first'
            )
        self.batch.step(codes, strict=False)
        self._steps += 1
        restarted = self._ended.copy()
        self._reset_episodes(restarted, self.levels)
        won = self.batch.won
        rewards = np.where(restarted, 0.0, won - float(self.step_cost))
        terminated = won | self.batch.lost
        step_limit = np.inf if self.max_steps is None else self.max_steps
        truncated = ~terminated & (self._steps >= step_limit)
        if self.max_episode_steps is not None:  # as TimeLimit does, also on a terminal step
            truncated |= self._steps >= self.max_episode_steps
        self._ended = terminated | truncated
        final_info = (
            self._reset_ended_episodes() if self.autoreset_mode == AutoresetMode.SAME_STEP else {}
        )
        return self._render_frames(), rewards, terminated, truncated, final_info | self._make_info()

    def render(self) -> tuple[Any, ...] | None:
        """Returns each episode's frame in RGB."""
        return tuple(PALETTE.take(self._render_frames(), axis=0)) if self.render_mode else None

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns, indexed [episode, code], whether the code is an action of the level."""
        bits = self.batch.action_masks()[:, None] >> np.arange(self._codes)
        return (bits & 1).astype(np.bool_)

    def _expand_seeds(self, seed: _Seeds) -> list[int | None]:
        seeds = seed.tolist() if isinstance(seed, (np.ndarray, np.integer)) else seed
        if seeds is None:
            return []
        if isinstance(seeds, int):
            return list(range(seeds, seeds + self.num_envs))
        if not isinstance(seeds, Sequence) or len(seeds) != self.num_envs:
            raise InputError(f"seed must be an integer or {self.num_envs} seeds, not {seed!r:.60}")
        return [int(item) if isinstance(item, Integral) else item for item in seeds]

    def _select_levels(self, level: Level | int | None) -> list[Position]:
        """Returns the levels that the reset option `level` selects."""
        if level is None:
            return self.levels
        if isinstance(level, (int, np.integer)):
            if not 0 <= level < len(self.levels):
                raise InputError(f"level is {level}, outside 0 to {len(self.levels) - 1}")
            return [self.levels[level]]
        if named_levels := [start for start in self.levels if start.name == level]:
            return named_levels
        start = to_position(level)
        if start.outcome != "playing":
            raise InputError(
                f"an episode cannot start at level {start.name!r}, which is already won or lost"
            )
        if _count_codes(start) > self._codes:
            raise InputError(
                f"{start.name} has the action code {_count_codes(start) - 1}, outside "
                f"{self.single_action_space}; add it to `levels`"
            )
        return [start]

    def _reset_episodes(self, reset_mask: NDArray[np.bool_], levels: Sequence[Position]) -> None:
        for index in reset_mask.nonzero()[0].tolist():
            generator = self._generators.get(index) or self.np_random
            self.batch[index] = levels[int(generator.integers(len(levels)))]
            self._steps[index] = 0
            self._ended[index] = False

    def _reset_ended_episodes(self) -> _Info:
        """Returns the `final_obs` and `final_info` of the episodes that it restarts."""
        info: _Info = {}
        if not self._ended.any():
            return info
        masks = self._make_info()["action_mask"]
        for index in self._ended.nonzero()[0].tolist():
            frame = self.batch[index].frame().view(np.uint8)
            final = {"final_obs": frame, "final_info": {"action_mask": masks[index]}}
            info = self._add_info(info, final, index)
        self._reset_episodes(self._ended, self.levels)
        return info

    def _render_frames(self) -> _Frames:
        return self.batch.frames().view(np.uint8)

    def _make_info(self) -> _Info:
        masks = self.action_masks().astype(np.int8)  # as Discrete.sample takes them
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, np.bool_)}


class Env(gymnasium.Env[_Frames, np.int64]):
    """One episode at a time. Its arguments have the same meaning as those of `VectorEnv`."""

    metadata = _METADATA

    def __init__(
        self,
        levels: Level | Sequence[Level],
        *,
        step_cost: float = 0.0,
        max_steps: int | EllipsisType | None = ...,
        render_mode: str | None = None,
    ) -> None:
        if isinstance(max_steps, EllipsisType) and _has_make_time_limit():
            max_steps = None
        self.metadata = dict(_METADATA)  # SyncVectorEnv writes its autoreset mode into it
        self._vector = VectorEnv(
            levels, step_cost=step_cost, max_steps=max_steps, render_mode=render_mode
        )
        self.render_mode = render_mode
        self.observation_space = self._vector.single_observation_space
        self.action_space = self._vector.single_action_space

    @property
    def position(self) -> Position:
        """The current position, for example for `Oracle.ask`."""
        return self._vector.batch[0]

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Frames, _Info]:
        """Starts `options["level"]`, or else one of the levels at random."""
        _check_option_names(options or {}, ("level",))
        super().reset(seed=seed)
        self._vector.np_random = self.np_random
        frames, info = self._vector.reset(options=options)
        return frames[0], {"action_mask": info["action_mask"][0]}

    def step(self, action: int | np.int64) -> tuple[_Frames, float, bool, bool, _Info]:
        """Applies an action code."""
        frames, rewards, terminated, truncated, info = self._vector.step(np.asarray(action).ravel())
        mask = {"action_mask": info["action_mask"][0]}
        return frames[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), mask

    def render(self) -> Any:  # noqa: ANN401
        """Returns the frame in RGB."""
        images = self._vector.render()
        return images[0] if images else None

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns, for each code, whether it is an action of the level."""
        return self._vector.action_masks().ravel()


gymnasium.register(
    "arcsolve/Levels-v0",
    entry_point="arcsolve.gym:Env",
    vector_entry_point="arcsolve.gym:VectorEnv",
)
