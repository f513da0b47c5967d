import json

import pytest

ROW = "1,2,0,1,-3,4,0\n"


def bench(weft, *words):
    return json.loads(weft("bench", *words, "--json").stdout)


def test_a_run_records_queries_and_frames_for_the_benchmarks(weft, scene, tmp_path):
    weft("run", scene, "-o", tmp_path, "--record", 300, "--set", "cloth.0.velocity=[0,0,-3]",
         "--set", "obstacle.0.motion.velocity=[0,0,0]", ranks=2)
    counts = json.loads((tmp_path / "recorded/queries.json").read_text())
    scores = bench(weft, "ccd", tmp_path)
    assert scores["inclusion"]["queries"] == counts["apart"] + counts["colliding"]
    assert scores["inclusion"]["colliding"] == counts["colliding"] > 0
    assert scores["inclusion"]["false_negatives"] == 0
    assert counts["undecided"] < 0.05 * counts["asked"]

    flat, *pair = sorted((tmp_path / "recorded/frames").iterdir())[:3]
    culled = bench(weft, "broad", flat, flat, "--padding", 0.01)
    assert 0 < culled["curvature"]["edge_edge"] < culled["brute"]["edge_edge"]
    plain, padded = bench(weft, "broad", *pair), bench(weft, "broad", *pair, "--padding", 0.01)
    for results in (plain, padded):
        assert 0 < results.pop("curvature")["edge_edge"] <= results["brute"]["edge_edge"]
        assert len({(each["vertex_face"], each["edge_edge"]) for each in results.values()}) == 1
    assert 0 < plain["brute"]["edge_edge"] < padded["brute"]["edge_edge"]
    assert list(bench(weft, "broad", *pair, "--method", "{type='grid',cell=3}")) == [
        "{type='grid',cell=3}"]


def test_inclusion_misses_no_public_query(weft, shared):
    score = bench(weft, "ccd", shared / "data/ccd-queries", "--method", "inclusion")["inclusion"]
    assert (score["queries"], score["colliding"], score["false_negatives"]) == (4884, 225, 0)


@pytest.mark.slow
def test_detectors_agree_on_the_cloth_and_ball(weft, shared):
    results = bench(weft, "broad", *sorted((shared / "data/cloth-ball/frames").iterdir()))
    assert "brute" not in results and {"bvh", "grid", "octree", "sweep"} <= set(results)
    assert results.pop("curvature")["edge_edge"] < results["bvh"]["edge_edge"]
    assert len({(each["vertex_face"], each["edge_edge"]) for each in results.values()}) == 1


@pytest.mark.parametrize("text, words", [
    (ROW * 7, "a.csv:7: the last query has 7 rows"),
    (ROW + "1,0,0,1,0,1,0\n", "a.csv:2: a coordinate has a denominator of 0"),
    (ROW + "0.5,1,0,1,0,1,0\n", "a.csv:2: found '0.5'"),
    (ROW + ROW[:-2] + "1\n", "a.csv:2: the truth changes"),
    ("9" * 5000 + ROW, "up to 400 digits"),
    ("", "no queries"),
], ids=range(6))
def test_bad_queries_are_named(weft, tmp_path, text, words):
    (tmp_path / "vertex-face").mkdir()
    (tmp_path / "vertex-face/a.csv").write_text(text)
    assert words in weft("bench", "ccd", tmp_path, status=2).stderr


def test_frames_of_two_meshes_are_refused(weft, tmp_path):
    for name, face in [("a", "1 2 3"), ("b", "1 2 4")]:
        (tmp_path / f"{name}.obj").write_text(f"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf {face}\n")
    said = weft("bench", "broad", tmp_path / "a.obj", tmp_path / "b.obj", status=2).stderr
    assert "b.obj: this has other vertices or triangles" in said
