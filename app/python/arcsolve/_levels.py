"""Level arguments, level generation, export to the toolkit, and unpickling."""

from __future__ import annotations

import functools
import os
import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _core
from ._core import CustomGame, FrameReading, InputError, Position, to_position
from ._results import Solution

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import Actions, Level, Limits, Options, Outcome, Path, Rules

    Plan: TypeAlias = Actions | Solution | None


def to_positions(levels: Level | Iterable[Level]) -> list[Position]:
    if isinstance(levels, str) or not isinstance(levels, Iterable):
        return [to_position(levels)]
    return [to_position(level) for level in levels]


def make_custom_game(levels: Level | Iterable[Level]) -> CustomGame:
    if isinstance(levels, (str, os.PathLike)):
        return _core.load_game(os.fspath(levels))  # the path may be an exported directory
    return CustomGame(to_positions(levels))


def generate(
    game: str,
    seed: int = 0,
    *,
    size: Literal["tiny", "small", "medium", "large"] | None = None,
    shortest: int | tuple[int, int] | range | str | None = None,
    **options: Unpack[Limits],
) -> Position:
    """Returns a random level, which is a deterministic function of the arguments.

    With `shortest`, such as `(30, 50)`, the optimal plan length is proven to be in that range, and
    reaching a limit raises `TimeoutError` or `MemoryError`. Otherwise the level may be unwinnable.
    """
    if isinstance(seed, Integral) and not 0 <= int(seed) < 2**64:
        raise InputError(f"the seed is {seed}, outside 0 to 2**64 - 1")
    if isinstance(shortest, range):
        if shortest.step != 1:
            raise InputError(f"shortest must be a range with step 1, not {shortest!r}")
        shortest = (shortest.start, shortest.stop - 1)
    if isinstance(shortest, (tuple, list)):
        shortest = "..".join(map(str, shortest))
    return _core.generate(game, seed, size, None if shortest is None else str(shortest), **options)


def _find_level_index(game: CustomGame, name: str) -> int:
    indices = [index for index, level in enumerate(game.levels) if level.name == name]
    if len(indices) != 1:
        raise InputError(f"initial_plans: {name!r} is the name of {len(indices)} levels, not 1")
    return indices[0]


def _add_initial_plans(game: CustomGame, plans: Iterable[Plan] | Mapping[str, Plan]) -> None:
    if isinstance(plans, Mapping):
        entries = [(name, _find_level_index(game, name), plan) for name, plan in plans.items()]
    elif isinstance(plans, Iterable) and not isinstance(plans, (str, bytes)):
        entries = [(index, index, plan) for index, plan in enumerate(plans)]
        if len(entries) != len(game.levels):
            raise InputError(
                f"initial_plans has length {len(entries)}, but levels has length "
                f"{len(game.levels)}; give None for a level without a plan"
            )
    else:
        raise TypeError(f"initial_plans needs a list or a dict of plans, not {plans!r:.40}")
    for key, index, plan in entries:
        actions = (plan.actions or None) if isinstance(plan, Solution) else plan
        if actions is not None:
            game.add_plan(index, actions, f"initial_plans[{key!r}]")


def export(
    levels: Level | Iterable[Level],
    output: Path,
    *,
    name: str = "custom",
    initial_plans: Iterable[Plan] | Mapping[str, Plan] | None = None,
    **options: Unpack[Options],
) -> str:
    """Writes the levels as a game for the toolkit's `Arcade.make(name)`. Returns its `game_id`.

    No baseline exceeds the length of its level's plan in `initial_plans`: a list with an item for
    each level, or a dict by level name. An item is a winning plan, a `Solution` or None.
    """
    game = make_custom_game(levels)
    if initial_plans is not None:
        _add_initial_plans(game, initial_plans)
    game_id = _core.export(game, output, name, **options)
    for warning in game.warnings:
        warnings.warn(warning, stacklevel=2)
    return game_id


@functools.lru_cache(maxsize=256)
def _parse_cached(toml: str, rules: Rules) -> Position:
    return _core.parse(toml, rules)


@functools.lru_cache(maxsize=256)
def intern_toml(toml: str) -> str:
    """Interns `toml`, so that a pickle of many positions stores their level once."""
    return toml


def restore_position(
    toml: str, rules: Rules, budget: int | None, state: str, used: int, outcome: Outcome
) -> Position:
    """Pickles store this function's name and arguments, so both must stay compatible."""
    return _parse_cached(toml, rules).with_budget(budget)._restored(state, used, outcome)


def restore_reading(json: str, rules: Rules) -> FrameReading:
    """Pickles store this function's name and arguments, so both must stay compatible."""
    reading: Any = _core.read_frame(json, rules)
    reading._source = (json, rules)
    return reading  # type: ignore[no-any-return]
