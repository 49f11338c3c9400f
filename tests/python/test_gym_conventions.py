"""Gymnasium's conventions for time limits, reset options, seeds and autoreset."""

import numpy as np
import pytest

import arcsolve

gymnasium = pytest.importorskip("gymnasium", minversion="1.1")
AutoresetMode = gymnasium.vector.AutoresetMode
ENV_ID = "arcsolve.gym:arcsolve/Levels-v0"
UNLIMITED_LEVEL = arcsolve.load("m0r0-1").with_budget(None)
WAIT_CODE = 5
SMALL_LEVELS = [
    arcsolve.parse(f"game = 'm0r0'\nbudget = {budget}\nmap = '''\n{rows}'''")
    for budget, rows in [(4, "A..B\n.M.."), (5, "A.B\n..M"), (9, "A....B\nM.....")]
]


def count_steps_until_truncated(env, max_count=1600):
    env.reset(seed=0)
    action = [WAIT_CODE] * env.num_envs if hasattr(env, "num_envs") else WAIT_CODE
    return next((count for count in range(1, max_count) if np.all(env.step(action)[3])), None)


@pytest.mark.parametrize(
    ("limits", "expected_count"),
    [
        ({}, 1000),
        ({"max_episode_steps": 50}, 50),
        ({"max_episode_steps": 1500}, 1500),
        ({"max_episode_steps": -1}, None),
        ({"max_steps": 1500}, 1500),
        ({"max_steps": None}, None),
        ({"max_steps": 1000, "max_episode_steps": 1500}, 1000),
        ({"max_steps": 1500, "max_episode_steps": 20}, 20),
    ],
)
@pytest.mark.parametrize("mode", [None, "sync", "vector_entry_point"])
def test_step_limit_truncates_episode(mode, limits, expected_count):
    if mode is None:
        env = gymnasium.make(ENV_ID, levels=UNLIMITED_LEVEL, **limits)
    else:
        env = gymnasium.make_vec(ENV_ID, 2, mode, levels=UNLIMITED_LEVEL, **limits)
    assert count_steps_until_truncated(env) == expected_count


def test_spec_preserves_step_limit():
    spec = gymnasium.make(ENV_ID, levels=UNLIMITED_LEVEL, max_episode_steps=1500).spec
    assert count_steps_until_truncated(gymnasium.make(spec)) == 1500
    assert count_steps_until_truncated(gymnasium.make_vec(spec, 2)) == 1500


def test_the_level_option_selects_the_level():
    custom_level = arcsolve.load("m0r0-3").with_budget(70)
    env = gymnasium.make(ENV_ID, levels=["m0r0-1", custom_level])
    expected_starts = [
        ("m0r0-2", arcsolve.load("m0r0-2")),
        ("m0r0-3", custom_level),
        (1, custom_level),
        (SMALL_LEVELS[0], SMALL_LEVELS[0]),
    ]
    for level, expected in expected_starts:
        frame, _ = env.reset(options={"level": level})
        assert env.unwrapped.position == expected
        assert (frame == expected.frame()).all()

    envs = gymnasium.make_vec(ENV_ID, 2, levels="m0r0-1")
    envs.reset()
    envs.reset(options={"level": "m0r0-2", "reset_mask": np.array([False, True])})
    assert [position.name for position in envs.batch] == ["m0r0-1", "m0r0-2"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"levle": "m0r0-2"}, "unknown reset option 'levle'"),
        ({"level": "m0r0-9"}, "m0r0-9"),
        ({"level": 1}, "outside 0 to 0"),
        ({"level": "m0r0-4"}, "action code 8"),
        ({"level": SMALL_LEVELS[0].after("A5")}, "already won or lost"),
    ],
)
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_invalid_reset_option_raises_input_error(make, options, cause):
    with pytest.raises(arcsolve.InputError, match=cause):
        make(ENV_ID, levels="m0r0-1").reset(options=options)


def test_invalid_vector_arguments_raise_input_error():
    with pytest.raises(arcsolve.InputError, match="max_episode_steps must be"):
        gymnasium.make_vec(ENV_ID, 2, levels="m0r0-1", max_episode_steps=0)
    envs = gymnasium.make_vec(
        ENV_ID, 2, levels="m0r0-1", max_episode_steps=1, autoreset_mode="Disabled"
    )
    with pytest.raises(arcsolve.InputError, match="2 seeds"):
        envs.reset(seed=[1, 2, 3])
    envs.reset()
    envs.step([1, 1])
    with pytest.raises(arcsolve.InputError, match="autoreset is disabled"):
        envs.step([1, 1])


@pytest.mark.parametrize("seed", [7, [1, 2, 3, 4]])
@pytest.mark.parametrize("autoreset_mode", AutoresetMode)
def test_every_result_equals_that_of_sync_vector_env(autoreset_mode, seed):
    arguments = {"levels": SMALL_LEVELS, "max_episode_steps": 5, "step_cost": 0.125}
    actual_envs = gymnasium.make_vec(ENV_ID, 4, autoreset_mode=autoreset_mode, **arguments)
    expected_envs = gymnasium.make_vec(
        ENV_ID, 4, "sync", vector_kwargs={"autoreset_mode": autoreset_mode}, **arguments
    )
    assert actual_envs.metadata["autoreset_mode"] == autoreset_mode
    np.testing.assert_equal(actual_envs.reset(seed=seed), expected_envs.reset(seed=seed))
    actual_envs.action_space.seed(0)
    outcomes = set()
    for step_index in range(150):
        actions = actual_envs.action_space.sample()
        actual, expected = actual_envs.step(actions), expected_envs.step(actions)
        for info in (actual[4], expected[4]):
            info["final_obs"] = list(info.get("final_obs", []))
        np.testing.assert_equal(actual, expected)
        outcomes |= set(zip(actual[2], actual[3], strict=True))
        ended = actual[2] | actual[3]
        if ended.any() and (autoreset_mode == AutoresetMode.DISABLED or step_index % 10 == 0):
            frames = [
                envs.reset(seed=[step_index, None, 5, None], options={"reset_mask": ended})[0]
                for envs in (actual_envs, expected_envs)
            ]
            np.testing.assert_equal(*frames)
    assert len(outcomes) == 4  # each combination of terminated and truncated
