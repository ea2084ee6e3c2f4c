import errno
import json
from pathlib import Path

import pytest

import sim
from sim.config.source import Source
from sim.core.sampling import SHARD_TRIALS
from sim.engine import checkpoint
from sim.engine.checkpoint import Checkpoint
from sim.engine.study import Interrupted, run_study

SPOT = {"kind": "equity", "players": ["AhKh", "QQ+"], "trials": 12 * SHARD_TRIALS + 5, "seed": 1}
SWEEP = {**SPOT, "sweep": {"board": ["2c3d4h", "Ks9s2d"]}, "method": "both"}
PRECISE = {**SPOT, "trials": None, "precision": 0.0002}
EXACT = {"kind": "equity", "players": ["10%", "20%"], "method": "exact"}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "INTERVAL_SECONDS", 0)
    return tmp_path / "checkpoint.json"


class Stopping(Checkpoint):
    """Presses Ctrl-C after some tasks."""

    tasks_left = 4

    def save_if_due(self):
        self.tasks_left -= 1
        if not self.tasks_left:
            raise KeyboardInterrupt


def run(scenario, path=None, *, resume=False, keeper=Checkpoint, jobs=2):
    kept = path and keeper(path, path.write_bytes, resume=resume)
    return run_study(Source(scenario).study(), jobs, "cpu", kept)


@pytest.mark.parametrize(
    "scenario", [SPOT, SWEEP, PRECISE, EXACT], ids=["plain", "sweep", "precision", "exact"]
)
def test_a_resumed_run_ends_with_an_unbroken_runs_tables(path, scenario):
    with pytest.raises(Interrupted) as stop:
        run(scenario, path, keeper=Stopping)
    stored = json.loads(path.read_text())
    assert any(job["shards"] for job in stored["sampling"] + stored["solving"])
    whole = run(scenario)
    if scenario is not EXACT:
        assert stop.value.outcome.is_partial
        assert 0 < stop.value.outcome.trials < whole.trials
    assert run(scenario, path, resume=True, jobs=1).tables == whole.tables
    assert run(scenario, path, resume=True).tables == whole.tables


def test_more_trials_extend_a_finished_run_under_its_drawn_seed(path):
    seed = run({**SPOT, "seed": None, "trials": 2_500_000}, path).scenario.seed
    assert json.loads(path.read_text())["sampling"][0]["trials"] == 2 * SHARD_TRIALS
    assert (
        run({**SPOT, "seed": None}, path, resume=True).tables == run({**SPOT, "seed": seed}).tables
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"board": "2c3c4c"}, "another scenario: board"),
        ({"seed": 2}, "another scenario: seed"),
        ({"trials": 100}, "already holds"),
        ({"precision": 0.01}, "already more precise"),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_refused_and_kept(path, change, message):
    run(SPOT, path)
    before = path.read_bytes()
    with pytest.raises(sim.InputError, match=rf"checkpoint\.json .*{message}"):
        run({**SPOT, **change}, path, resume=True)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda it: it[:-40],
        lambda it: it.replace('"shards": 12', '"shards": 11'),
        lambda _: "",
        lambda _: "[]",
    ],
)
def test_a_damaged_checkpoint_is_refused(path, damage):
    run(SPOT, path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(sim.InputError, match=r"checkpoint\.json is damaged"):
        run(SPOT, path, resume=True)


def test_another_stream_version_goes_on_with_a_warning(path, monkeypatch):
    run({**SPOT, "trials": 2 * SHARD_TRIALS}, path)
    monkeypatch.setattr(checkpoint, "STREAM", 99)
    with pytest.warns(sim.InputWarning, match="stream version"):
        assert run(SPOT, path, resume=True).trials == SPOT["trials"]


def test_a_full_disk_keeps_the_last_checkpoint_and_the_run_goes_on(path):
    def write_once(data):
        if path.exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        path.write_bytes(data)

    with pytest.warns(sim.InputWarning, match="No space left"):
        outcome = run_study(
            Source(SPOT).study(), 1, "cpu", Checkpoint(path, write_once, resume=False)
        )
    assert run(SPOT, path, resume=True).tables == outcome.tables


def test_forgetting_to_resume_does_not_destroy_an_unfinished_run(path):
    with pytest.raises(Interrupted):
        run(SPOT, path, keeper=Stopping)
    unfinished = path.read_bytes()
    with pytest.warns(sim.InputWarning, match="unfinished run"):
        run(SPOT, path)
    assert path.with_name("checkpoint.previous.json").read_bytes() == unfinished


def test_files_of_the_first_format_still_open(path):
    stored = Path(__file__).parent / "stored"
    result = json.loads((stored / "result-1.json").read_text())
    assert sim.run(stored / "result-1.json").to_dict()["tables"] == result["tables"]
    path.write_bytes((stored / "checkpoint-1.json").read_bytes())
    assert run(result["scenario"], path, resume=True).tables == run(result["scenario"]).tables
