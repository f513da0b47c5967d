import numpy as np
import pytest
import weft

WEIGHTLESS = {"gravity": [0, 0, 0], "drag": 10}
TOP = [{"vertices": range(42, 49)}]
UPRIGHT = {"axis": [1, 0, 0], "degrees": 90}


def rest_area(simulation):
    a, b, c = simulation.rest_corners().transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def pairs_of(sources):
    """The two lips of a slit."""
    twice = np.flatnonzero(np.bincount(sources) == 2)
    return np.array([np.flatnonzero(sources == source) for source in twice])


def is_clean(folder):
    return not weft.compare(folder, folder)["intersections"].any()


def test_what_is_cut_off_falls_freely(sheet, folder):
    with weft.Simulation(sheet(pin=TOP, rotate=UPRIGHT), folder) as simulation:
        simulation.advance(0.04)
        before = simulation.positions()
        sources = simulation.cut(range(21, 28))
        assert len(sources) == 56 and rest_area(simulation) == pytest.approx(0.09, rel=0.02)
        assert np.allclose(simulation.positions(), before[sources], atol=2e-3)
        simulation.advance(0.2)
        assert simulation.velocities(range(21))[:, 2].mean() == pytest.approx(-1.96, rel=0.02)
        assert np.allclose(simulation.positions(range(28, 49)), before[28:], atol=1e-3)
    assert [len(points) for points in weft.open_run(folder).points] == [49] * 2 + [56] * 5
    assert is_clean(folder)


def test_a_slit_that_is_sewn_again_bears_weight(sheet, folder):
    with weft.Simulation(sheet(world=WEIGHTLESS, pin=TOP, rotate=UPRIGHT), folder) as simulation:
        triangles = simulation.triangles()
        lips = pairs_of(simulation.cut(range(21, 28)))
        simulation.set_world(gravity=[0, 0, -1])
        simulation.advance(0.2)
        assert np.linalg.norm(np.diff(simulation.positions()[lips], axis=1), axis=2).min() > 0.005
        simulation.sew(lips)
        assert np.array_equal(simulation.triangles(), triangles)
        simulation.set_world(gravity=[0, 0, -9.81])
        simulation.advance(0.2)
        assert simulation.positions(3)[2] == pytest.approx(-0.15, abs=0.01)
    assert is_clean(folder)


def test_a_seam_that_cannot_close_is_unpicked(sheet):
    cloths = sheet(world=WEIGHTLESS, pin=[{"vertices": [v for v in range(49) if v not in (3, 45)]}])
    simulation = weft.Simulation(cloths)
    with pytest.raises(weft.RunError, match="unpicked"):
        simulation.sew([[3, 45]])
    simulation.step()
    assert len(simulation.positions()) == 49


def test_removed_triangles_take_their_vertices_and_later_cloths_move_up(sheet):
    scene = sheet(world=WEIGHTLESS)
    scene["cloth"].append({**scene["cloth"][0], "name": "upper", "translate": [0, 0, 0.1]})
    simulation = weft.Simulation(scene)
    before = simulation.positions()
    sources = simulation.remove(range(12))
    assert list(sources) == list(range(7, 98))
    assert simulation.objects == [("sheet", range(42)), ("upper", range(42, 91))]
    assert rest_area(simulation) == pytest.approx(0.18 - 0.015)
    simulation.step()
    assert np.allclose(simulation.positions(), before[sources])


def test_a_dart_in_a_pattern_is_cut_and_reseamed(folder):
    panel = {"name": "front", "outline": [[0, 0], [0.2, 0], [0.2, 0.2], [0, 0.2]]}
    scene = {"world": WEIGHTLESS, "sew": {"fit": 0.04},
             "cloth": [{"pattern": {"panel": [panel]}, "edge_length": 0.04}]}
    with weft.Simulation(scene, folder) as simulation:
        simulation.cut_pattern("front", [[0.09, -0.01], [0.1, 0.1], [0.11, -0.01]])
        assert rest_area(simulation) == pytest.approx(0.04 - 0.1 * 0.01 / 1.1)
        simulation.advance(0.08)
        sides = np.sort(simulation.triangles()[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2))
        edges, uses = np.unique(sides, axis=0, return_counts=True)
        ends = simulation.positions()[edges[uses == 1]]
        rim = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum()
        assert rim == pytest.approx(0.8 - 0.02 / 1.1, rel=0.02) and not simulation.panels().any()
    assert is_clean(folder)
