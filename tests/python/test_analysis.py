import pytest

import arcsolve


def test_prove_always_writes_valid_certificate(tmp_path):
    level = arcsolve.load("wa30-3")
    proof = arcsolve.prove_always(level, "player.col < 8", certificate=tmp_path / "a.cert")
    assert (proof.status, proof.scope, proof.actions) == ("holds", "ever", None)
    assert "player.col < 8" in arcsolve.check(level, certificate=tmp_path / "a.cert").claim


def test_prove_always_returns_shortest_counterexample():
    level = arcsolve.load("wa30-1")
    assert len(arcsolve.prove_always(level, "!container(player)").actions) == 6
    assert arcsolve.prove_always(level, "!container(player)", within=5).scope == 5
    with pytest.raises(arcsolve.InputError, match="character 8"):
        arcsolve.prove_always(level, "player.")


def test_analyse():
    analysis = arcsolve.analyse(arcsolve.load("m0r0-1"))
    assert (analysis.length, analysis.shortest_wins, analysis.can_get_stuck) == (15, 87, False)
    assert analysis.stuck is None
    assert analysis.unanswered == []
