import re
from pathlib import Path

import numpy as np
import pytest

import arcsolve

gymnasium = pytest.importorskip("gymnasium", minversion="1.1")
check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env
ENV_ID = "arcsolve.gym:arcsolve/Levels-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("levels", ["wa30-1", ["m0r0-1", "m0r0-4"]])
def test_environment_passes_check_env(levels):
    check_env(gymnasium.make(ENV_ID, levels=levels, render_mode="rgb_array").unwrapped)


def test_winning_plan_returns_expected_rewards():
    env = gymnasium.make(ENV_ID, levels="m0r0-4", step_cost=0.25)
    env.reset(seed=0)
    rewards = []
    for action in arcsolve.solve("m0r0-4").actions:
        frame, reward, terminated, _, info = env.step(env.unwrapped.position.codes[action])
        rewards.append(reward)
    assert terminated
    assert rewards == [-0.25] * 10 + [0.75]
    assert (frame == env.unwrapped.position.frame()).all()
    assert np.flatnonzero(info["action_mask"]).tolist() == [1, 2, 3, 4, 5, 8]


def test_reset_mask_resets_only_selected_episodes():
    envs = gymnasium.make_vec(ENV_ID, 3, levels="m0r0-1", max_steps=None)
    envs.reset()
    envs.step([1, 1, 1])
    envs.reset(options={"reset_mask": np.array([False, True, False])})
    assert not envs.step([1, 1, 1])[3].any()
    assert [position.used for position in envs.batch] == [2, 1, 2]
    with pytest.raises(arcsolve.InputError, match="3 booleans"):
        envs.reset(options={"reset_mask": np.array([1])})
    with pytest.raises(arcsolve.InputError, match="integers from 0 to 5"):
        envs.step(["up"] * 3)


def test_vector_env_matches_sync_vector_env():
    level = arcsolve.parse("game = 'm0r0'\nbudget = 4\nmap = '''\nA..B\n.M..'''")
    vector_envs, sync_envs = (
        gymnasium.make_vec(ENV_ID, 5, vectorization_mode=mode, levels=level, max_steps=7)
        for mode in ("vector_entry_point", "sync")
    )
    assert (vector_envs.reset(seed=1)[0] == sync_envs.reset(seed=1)[0]).all()
    vector_envs.action_space.seed(0)
    signal_totals = np.zeros(3)
    for _ in range(100):
        actions = vector_envs.action_space.sample()
        *actual, actual_info = vector_envs.step(actions)
        *expected, expected_info = sync_envs.step(actions)
        np.testing.assert_equal([actual, actual_info], [expected, expected_info])
        assert actual[0] in vector_envs.observation_space
        signal_totals += np.sum(actual[1:], axis=1)
    assert signal_totals.all()  # rewards, terminations and truncations all occurred


def test_training_docs_examples_run():
    page = Path(__file__).parents[2] / "docs/training.md"
    examples = re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
