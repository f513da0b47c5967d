"""Whole scenes on more ranks than there are cores. These count, and never time."""

import csv

import pytest
from cost_model import BusiestRank
from runs import EXACT, ROOT, kill_ranks, record, same_run, start, step_count, wait_until

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["stack", "twist"])
def test_the_same_bits_on_any_rank_count_and_across_a_kill(weft, tmp_path, name):
    words = ["run", ROOT / f"configs/{name}.toml", *EXACT, "-o"]
    for ranks in (1, 2, 3, 8):
        # On few ranks the work stays so even that a new partition would seldom be due.
        often = ["--set", "parallel.rebalance_every=7"] * (ranks < 8)
        weft(*words, tmp_path / str(ranks), *often, ranks=ranks, timeout=1200)
        assert same_run(tmp_path / str(ranks), tmp_path / "1")
        assert (record(tmp_path / str(ranks))["rebalances"] > 0) == (ranks > 1)

    out = tmp_path / "killed"
    process = start(*words, out, "--set", "checkpoint.every=1", ranks=2)
    wait_until(lambda: step_count(out) > 0.6 * step_count(tmp_path / "1"), pause=0.05)
    kill_ranks(process)
    assert process.wait() != 0
    weft("resume", out, ranks=3, timeout=1200)
    assert same_run(out, tmp_path / "1") and record(out)["starts"][1]["from"] > 0


def test_a_draped_stack_is_balanced_on_eight_ranks(weft, tmp_path):
    weft("run", ROOT / "configs/stack.toml", "-o", tmp_path, "--set", "time.duration=0.6", ranks=2)
    weft("resume", tmp_path, "--set", "time.duration=1", ranks=8, timeout=600)
    work = [rank["elastic_work"] + rank["contact_work"] for rank in record(tmp_path)["per_rank"]]
    assert max(work) <= 1.25 * sum(work) / 8


def counts_of(weft, folder, model):
    side = round((model.ranks * model.vertices / model.layers) ** 0.5)
    grid = f"{{size=[{side - 1}e-2,{side - 1}e-2],vertices=[{side},{side}]}}"
    weft("run", ROOT / "configs/weak-scaling.toml", "-o", folder, "--set", f"cloth.0.grid={grid}",
         "--set", f"cloth.0.repeat.count={model.layers}", ranks=model.ranks, timeout=1200)
    weft("scaling", folder, "-o", folder)
    with open(folder / "scaling.csv") as file:
        row = next(csv.DictReader(file))
    counts = [float(row[key]) for key in
              ("ghosts", "bytes_per_solver_iteration", "messages_per_solver_iteration")]
    each = int(row["solver_iterations"]) / int(row["iterations"])
    # A solve on a few folds leaves most ranks out.
    idle = min(rank["idle_solver_iterations"] for rank in record(folder)["per_rank"])
    share = (1 - idle / int(row["solver_iterations"])) / each
    assert counts == pytest.approx(
        [model.ghosts(), share * model.solve_bytes(each), share * model.solve_messages(each)],
        rel=0.25)
    return counts


def test_a_ranks_traffic_does_not_grow_with_the_rank_count(weft, tmp_path):
    few, many = (counts_of(weft, tmp_path / str(n), BusiestRank(n, 4000, 4)) for n in (8, 64))
    assert many[0] < 1.5 * few[0] and many[1] < 1.5 * few[1]


@pytest.mark.parametrize("model", [BusiestRank(16, 2000, 8), BusiestRank(4, 16000, 2)])
def test_the_model_holds_where_it_was_not_fitted(weft, tmp_path, model):
    counts_of(weft, tmp_path, model)
