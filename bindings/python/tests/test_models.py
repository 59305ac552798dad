import copy
import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import weald


def small(**settings: Any) -> weald.Model:
    return weald.open("woodland", **{"plants": 500} | settings)


def digest_after(model: weald.Model, steps: int = 2) -> str:
    model.step(steps)
    return model.digest()


def in_another_python(code: str) -> str:
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60, check=True).stdout


def test_settings_can_be_spelt_in_each_of_pythons_ways() -> None:
    event = {"kind": "introduce", "year": np.int64(1), "species": "oak", "plants": 1e2}
    nested = small(world={"torus": np.False_}, species={"oak": {"growth": np.float32(0.5)}}, events=(event,))
    dotted = small(**{"world.torus": False, "species.oak.growth": 0.5}, events=[event], threads=1)
    assert digest_after(nested) == digest_after(dotted) != digest_after(small())
    with pytest.raises(weald.WealdError, match="plnts"):
        small(plnts=3)
    with pytest.raises(ValueError, match="line break"):
        small(start="bare\nseed=2")


def test_a_table_can_be_given_back_whole_and_ids_keep_their_bits() -> None:
    m = small()
    digest, plants = digest_after(m, 10), m.plants.to_pandas()
    m.plants.write(plants[::-1])
    assert m.digest() == digest
    ids = m.plants["id"]
    assert (ids[1:] > ids[:-1]).all() and ids[-1] > 2**63

    m.plants.write(id=[int(ids[0]), int(ids[-1])], dbh_cm=np.arange(10.0, 14.0, dtype=">f8")[::2], species="oak")
    m.plants.write(id=f"id{ids[1]}", age=pd.Series([7], dtype="Int64"))
    assert list(m.plants["dbh_cm"][[0, -1]]) == [10, 12] and m.plants["species"][-1] == "oak" and m.plants["age"][1] == 7
    m.plants["age"] += 1
    assert m.plants["age"][1] == 8
    for cause, columns in {
        "rounded": {"id": float(ids[-1]), "age": 1},
        "missing": {"id": ids[:2], "dbh_cm": np.ma.MaskedArray([1, 2], [False, True])},
        "age is missing": {"id": ids[:2], "age": [1, None]},
        "no species": {"id": ids[0], "species": "palm"},
    }.items():
        with pytest.raises(weald.WealdError, match=cause):
            m.plants.write(columns)
    with pytest.raises(ValueError, match="one length"):
        m.plants.write(id=ids, age=[1, 2])
    m.plants.remove([])
    m.plants.remove(plants[plants.id == ids[-1]])
    assert list(m.plants["id"]) == list(ids[:-1])


def test_births_and_deaths_account_for_the_next_years_plants() -> None:
    m = small()
    m.plants.watch()
    added = m.plants.add(pd.DataFrame({"x": [1, 2], "y": 3, "species": pd.Categorical(["oak", "beech"]), "dbh_cm": 5.0}))
    m.step(3)
    before = set(m.plants["id"])
    m.step()
    born, died = set(m.plants.born["id"]), set(m.plants.died["id"])
    assert list(added) == [501, 502] and born and died
    assert set(m.plants["id"]) == (before | born) - died
    assert m.summary["plants"] == len(m.plants)


def test_a_fields_rows_run_north() -> None:
    m = small(world={"width": 60, "height": 40}, environment={"moisture": {"value": 0.5}})
    m.fields.regrid("moisture", np.array([[0.5, np.nan]] * 3, np.float32).T)
    m.step(2)
    assert m.plants["y"].max() < 20 and m.fields["leaf_area"].shape == (2, 3)
    assert np.isnan(m.fields["moisture"][1]).all() and m.fields.extent("moisture") == (0, 0, 60, 40)
    with pytest.raises(weald.WealdError, match="3 cells from west to east"):
        m.fields["moisture"] = np.ones((3, 2))


def test_a_state_is_carried_by_a_file_and_not_by_a_copy(tmp_path: Path) -> None:
    with small() as m:
        m.step(2)
        m.save(tmp_path / "forêt 木.weald")
        assert digest_after(weald.load(tmp_path / "forêt 木.weald")) == digest_after(m)
        with pytest.raises(TypeError, match="save it"):
            copy.deepcopy(m)
        plants = m.plants
    m.close()
    with pytest.raises(weald.WealdError, match="closed"):
        plants["x"]


def test_a_model_lasts_as_long_as_anything_of_it() -> None:
    plants = small().plants
    gc.collect()
    assert len(plants) == 500
    closer = plants._handle.close
    del plants
    assert not closer.alive


def test_threads_run_models_at_once_and_can_share_one() -> None:
    shared = small()
    with ThreadPoolExecutor(4) as pool:
        digests = set(pool.map(lambda _: digest_after(small(), 20), range(4)))
        list(pool.map(lambda _: (shared.step(), shared.plants.to_pandas()), range(20)))
    assert digests == {shared.digest()}


def test_competition_is_that_of_plain_numpy() -> None:
    random = np.random.default_rng(1)
    trees = pd.DataFrame(random.uniform(0, 30, (60, 2)), columns=["x", "y"], index=np.arange(60)[::-1])
    trees = trees.assign(dbh=random.integers(5, 60, 60), seen=pd.Timestamp("2020-05-01"), note=[None, [1]] * 30)
    trees["sparse"] = pd.arrays.SparseArray(np.zeros(60))
    with pytest.raises(ValueError, match="several columns are called 'x'"):
        weald.compete(pd.concat([trees, trees.x], axis=1))
    trees["plot"] = ["B"] + ["A"] * 59
    got = weald.compete(trees, index=["hegyi", "count"], radius=8, dbh_unit="cm", where={"plot": "A"})
    x, y, dbh = (trees[name].to_numpy()[1:, None] for name in ("x", "y", "dbh"))
    distance = np.hypot(x - x.T, y - y.T)
    distance[(distance == 0) | (distance > 8)] = np.inf
    np.testing.assert_allclose(got.hegyi, [np.nan, *(dbh.T / dbh / distance).sum(axis=1)], rtol=1e-5)
    assert got.edge.isna().sum() == 1 and "hegyi" not in trees

    arrays = {"x": x[:, 0], "y": y[:, 0], "dbh_cm": dbh[:, 0]}
    lit, ground, extent = weald.light_and_ground(arrays, elevation=60, extent=(0, 0, 30, 40), cell=2)
    assert ground.shape == (20, 15) and extent == (0, 0, 30, 40) and lit["light"].shape == (59,)
    tree = {"x": [0.0], "y": [0.0], "height": [20.0], "crown_radius": [2.0]}
    lit = weald.light(tree, sensors={"x": [0, 0, 5], "y": [0, 0, 0], "height": [1, 18, 1]}, elevation=90, open_edges=True)
    np.testing.assert_allclose(lit["light"], np.exp([-1, -0.5, 0]), rtol=1e-4)
    assert len(weald.open(stems=arrays | {"species": "oak"}).plants) == 59


def test_a_forked_worker_works_until_the_library_is_loaded_and_then_fails_at_once() -> None:
    said = in_another_python("""
import multiprocessing, weald
def work(seed):
    return weald.open(plants=50, seed=seed).digest()
def in_worker():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(work, [1])
print(in_worker() == work(1))
try:
    in_worker()
except weald.WealdError as error:
    print(error)
""")
    assert said.startswith("True\n") and 'get_context("spawn")' in said


def test_ctrl_c_stops_a_long_step_and_leaves_a_model_that_goes_on() -> None:
    said = in_another_python("""
import os, signal, threading, weald
signal.signal(signal.SIGINT, signal.default_int_handler)
m = weald.open(plants=20000)
for _ in range(2):
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        m.step(10**9)
    except KeyboardInterrupt:
        print("interrupted")
other = weald.open(plants=20000)
other.step(m.steps + 1)
m.step()
print(m.digest() == other.digest())
""")
    assert said.split() == ["interrupted", "interrupted", "True"]
