"""Pins that are released, fabrics that are swapped, and split seams that hold."""

import numpy as np
import pytest
import weft

CORNERS = [{"vertices": [42, 48]}]
EXACT = {"parallel": {"reproducible": True}}
# Two squares with a seam 0.01 mm wide between them, on which 4 and 7 are the twins of 1 and 2.
SPLIT = weft.Mesh([[0, 0, 0], [0.1, 0, 0], [0.1, 0.1, 0], [0, 0.1, 0],
                   [0.10001, 0, 0], [0.2, 0, 0], [0.2, 0.1, 0], [0.10001, 0.1, 0]],
                  [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]])


def fall(steps):
    """From rest, in steps of 0.01 s: one of implicit Euler, and then those of BDF2."""
    return -9.81 * 0.01**2 * (steps**2 / 2 + 0.75 * (1 - 3.0**-steps))


@pytest.mark.parametrize("bending, pinned", [("averaged", [42, 48]), ("midedge", range(49))])
def test_a_cloth_whose_pins_are_released_falls(sheet, folder, bending, pinned):
    simulation = weft.Simulation(sheet(pin=[{"vertices": pinned}], bending=bending))
    simulation.release(pinned)
    simulation.advance(0.02)
    simulation.save(folder)
    for each in (simulation, weft.Simulation.load(folder)):
        each.advance(0.02)
        assert each.positions()[:, 2] == pytest.approx(fall(4), abs=1e-5)


def test_a_released_pin_stays_released_and_the_others_hold(folder):
    one = {"grid": {"size": [0.3, 0.3], "vertices": [3, 3]}, "pin": [{"vertices": [6, 8]}]}
    copies = {**one, "translate": [1, 0, 0], "repeat": {"count": 2, "translate": [1, 0, 0]}}
    simulation = weft.Simulation({"cloth": [one, copies], **EXACT})
    simulation.release([8, 9 + 6])
    sources = simulation.remove([0, 1])
    simulation.save(folder)
    loaded = weft.Simulation.load(folder)
    for each in (simulation, loaded):
        each.advance(0.02)
    assert np.array_equal(simulation.positions(), loaded.positions())
    assert list(sources[loaded.positions()[:, 2] == 0]) == [6, 9 + 8, 18 + 6, 18 + 8]


def test_a_released_pin_can_be_dragged(sheet):
    simulation = weft.Simulation(sheet(pin=CORNERS))
    simulation.release(42)
    target = simulation.positions(42) + [0, 0, 0.01]
    simulation.drag(42, target)
    simulation.step()
    assert simulation.positions(42) == pytest.approx(target)


def test_a_released_pin_stays_released_when_a_pattern_is_meshed_anew():
    panel = {"name": "front", "outline": [[0, 0], [0.2, 0], [0.2, 0.2], [0, 0.2]]}
    simulation = weft.Simulation({"sew": {"fit": 0.04}, "cloth": {
        "pattern": {"panel": [panel]}, "edge_length": 0.1,
        "pin": [{"box": {"min": [-1, -1, 0.19], "max": [1, 1, 1]}}]}})
    simulation.release(range(len(simulation.positions())))
    simulation.cut_pattern("front", [[0.09, -0.01], [0.1, 0.1], [0.11, -0.01]], reseam=False)
    simulation.advance(0.03)
    assert simulation.velocities()[:, 2].max() < -0.2


def test_a_pin_that_holds_cloth_past_its_strain_limit_is_not_released():
    pulled = {"vertices": [1, 3], "motion": {"velocity": [2, 0, 0], "stop": 0.02}}
    simulation = weft.Simulation({"cloth": {"grid": {"size": [0.2, 0.2], "vertices": [2, 2]},
                                            "pin": [{"vertices": [0, 2]}, pulled]}})
    simulation.advance(0.02)
    before = simulation.positions()
    with pytest.raises(weft.InputError, match="strain limit"):
        simulation.release([1, 3])
    simulation.step()
    assert simulation.positions() == pytest.approx(before)


def test_hair_falls_once_its_root_is_released():
    curve = [[0, 0, 0], [0.1, 0, 0]]
    simulation = weft.Simulation({"hair": {"style": {"curves": [curve], "segments": 4}}})
    simulation.release([0, 1])
    simulation.advance(0.04)
    assert simulation.positions()[:, 2] == pytest.approx(fall(4), rel=0.1)


def test_a_fabric_whose_strain_limit_is_already_passed_is_refused():
    pulled = {"vertices": [2, 5], "motion": {"velocity": [1, 0, 0], "stop": 0.02}}
    simulation = weft.Simulation({"cloth": {
        "fabric": "wool-lycra", "grid": {"size": [0.2, 0.2], "vertices": [3, 2]},
        "pin": [{"vertices": [0, 3]}, pulled]}})
    simulation.advance(0.02)
    before = simulation.scene
    with pytest.raises(weft.InputError, match="a factor of 1.1.*, and its strain limit"):
        simulation.set_fabric("cotton")
    simulation.step()
    assert simulation.scene == before


@pytest.mark.parametrize("keys, change, message", [
    ({}, lambda s: s.release(3), "pinned or dragged"),
    ({}, lambda s: s.release([42, 49]), "no vertex 49"),
    ({}, lambda s: s.drag([1, 1], [[0, 0, 0], [0, 0, 1]]), "two targets"),
    ({}, lambda s: s.set_world(), "no key"),
    ({"integrator": "hybrid"}, lambda s: s.release(42), "keeps the pins"),
    ({"integrator": "hybrid"}, lambda s: s.set_world(air_density=2), "air_density"),
    ({"integrator": "catenary"}, lambda s: s.set_world(wind=[1, 0, 0]), "no forces"),
    ({"integrator": "catenary"}, lambda s: s.set_fabric("silk"), "no forces"),
])
def test_a_change_that_would_do_nothing_is_refused(sheet, keys, change, message):
    simulation = weft.Simulation({**sheet(pin=[{"vertices": [0, 6, 42, 48]}]), **keys})
    with pytest.raises(weft.InputError, match=message):
        change(simulation)


@pytest.mark.parametrize("pin", [{"vertices": [4, 7]},
                                 {"box": {"min": [0.100005, -1, -1], "max": [0.15, 1, 1]}}])
def test_either_twin_on_a_split_seam_names_the_joined_vertex(pin):
    simulation = weft.Simulation({"cloth": {"mesh": SPLIT, "pin": [pin]}})
    simulation.step()
    assert list(np.flatnonzero(simulation.positions()[:, 2] == 0)) == [1, 2, 4, 7]
    simulation.release(7)
    simulation.drag(7, [0.1, 0.1, 0.001])
    simulation.step()
    assert simulation.positions([2, 7]) == pytest.approx(np.array([[0.1, 0.1, 0.001]] * 2))
    assert np.array_equal(simulation.velocities(7), simulation.velocities(2))
    part = simulation.owned()
    assert np.array_equal(part.positions, simulation.positions()[part.ids])


def test_a_load_on_a_twin_acts_on_the_joined_vertex():
    simulation = weft.Simulation({"world": {"gravity": [0, 0, 0]}, "cloth": {
        "mesh": SPLIT, "load": [{"vertices": [4], "force": [0, 0, 1e-3]}]}})
    assert simulation.step().momentum[2] == pytest.approx(1e-5, rel=0.01)


def test_twins_follow_through_an_edit_of_an_earlier_cloth_and_of_their_own(sheet):
    scene = sheet()
    scene["cloth"].append({"mesh": SPLIT, "translate": [1, 0, 0]})
    simulation = weft.Simulation(scene)
    simulation.cut([3, 10, 17])
    first = simulation.objects[1][1].start
    # Vertex 1 goes with these triangles, and so does its twin.
    sources = simulation.remove([72, 74, 75])
    assert list(sources[first:] - first) == [0, 2, 3, 7]
    simulation.step()
    assert np.array_equal(simulation.positions(first + 3), simulation.positions(first + 1))
    assert simulation.positions(first + 3)[2] == pytest.approx(fall(1), abs=1e-6)
