import numpy as np
import pytest
import weft

WEIGHTLESS = {"gravity": [0, 0, 0]}
CORNERS = [{"vertices": [42, 48]}]
EULER = {"scheme": "euler"}


def test_a_fall_follows_eulers_method(sheet):
    simulation = weft.Simulation({**sheet(time={"duration": 0.08}), "integrator": EULER})
    start = simulation.positions()
    simulation.run()
    assert simulation.time == pytest.approx(0.08)
    assert np.allclose(simulation.positions() - start, [0, 0, -9.81 * 0.01**2 * 36], atol=1e-6)
    assert np.allclose(simulation.velocities(3), [0, 0, -9.81 * 0.08], atol=1e-5)


def test_arrays_make_the_same_cloth_as_a_grid(sheet):
    grid = weft.Simulation(sheet(pin=CORNERS))
    start = grid.mesh()
    mesh = weft.Mesh(np.asfortranarray(start.points), start.triangles.astype(np.uint16))
    arrays = weft.Simulation(sheet(grid=None, MESH=mesh, pin=[{"vertices": np.array([42, 48])}]))
    for each in (grid, arrays):
        each.advance(0.05)
    assert np.allclose(grid.positions(), arrays.positions(), atol=1e-5)
    assert arrays.positions(0)[2] < -0.01 and arrays.objects == [("sheet", range(49))]


def test_ranks_share_the_vertices_even_if_some_have_none():
    triangle = weft.Mesh(np.eye(3), [[0, 1, 2]])
    simulation = weft.Simulation({"cloth": {"mesh": triangle, "fabric": {"gsm": 100}}})
    simulation.step()
    part = simulation.owned()
    assert np.array_equal(part.positions, simulation.positions()[part.ids])
    assert np.allclose(part.masses, 0.1 * 3**0.5 / 6)
    assert len(part.ids) == 3 or weft.ranks() > 1


def test_an_obstacle_of_arrays_bears_the_weight(sheet):
    table = weft.Mesh([[-1, -1, 0], [2, -1, 0], [-1, 2, 0]], [[0, 1, 2]])
    simulation = weft.Simulation({**sheet(translate=[0, 0, 0.001], fabric={"gsm": 200}),
                                  "obstacle": [{"mesh": table}], "integrator": {"tolerance": 1e-6}})
    simulation.advance(0.2)
    weight = 0.2 * 0.09 * 9.81
    assert simulation.contact_forces().sum(axis=0)[2] == pytest.approx(weight, rel=0.01)
    assert simulation.step().obstacle_force[2] == pytest.approx(weight, rel=0.01)


def test_a_dragged_vertex_arrives_stays_and_falls_once_released(sheet):
    simulation = weft.Simulation({**sheet(), "integrator": EULER})  # which calms it soon
    start = simulation.positions(24)
    simulation.drag(24, start + [0, 0, 0.04], seconds=0.04)
    simulation.advance(0.02)
    assert np.allclose(simulation.positions(24), start + [0, 0, 0.02], atol=1e-6)
    simulation.advance(0.2)
    assert np.allclose(simulation.positions(24), start + [0, 0, 0.04], atol=1e-6)
    assert simulation.positions(0)[2] < 0
    simulation.release([24])
    simulation.advance(0.1)
    assert simulation.positions(24)[2] < 0.02


def test_gravity_and_wind_change_between_steps(sheet):
    simulation = weft.Simulation(sheet(world=WEIGHTLESS))
    simulation.step()
    assert np.abs(simulation.velocities()).max() < 1e-9
    simulation.set_world(gravity=np.array([2.0, 0, 0]))
    simulation.step()
    assert np.allclose(simulation.velocities(), [0.02, 0, 0], atol=1e-6)
    simulation.set_world(gravity=(0, 0, 0), wind=[0, 0, 1])
    simulation.advance(0.1)
    assert 0.1 < simulation.velocities(24)[2] < 1 and simulation.scene["world"]["wind"] == [0, 0, 1]


def test_a_new_fabric_acts_as_if_the_scene_had_it(sheet):
    rubber = {"density": 900, "thickness": 1e-3, "young": 2e3, "poisson": 0.3}
    changed, fresh = (weft.Simulation(sheet(pin=CORNERS, fabric=f)) for f in ("denim", rubber))
    changed.set_fabric(rubber, cloth="sheet")
    for each in (changed, fresh):
        each.advance(0.1)
    assert np.allclose(changed.positions(), fresh.positions(), atol=1e-5)


def test_observers_see_what_is_recorded(sheet, folder):
    class Watch(weft.Observer):
        frames, reports = {}, []

        def on_step(self, simulation, report):
            self.reports.append(report)

        def on_frame(self, simulation, frame):
            self.frames[frame] = simulation.positions()

    with weft.Simulation(sheet(pin=CORNERS), folder, changes={"time.duration": 0.12}) as simulation:
        simulation.observe(Watch())
        simulation.run()
    run = weft.open_run(folder)
    assert list(Watch.frames) == [0, 1, 2, 3] and run.record["status"] == "done"
    assert np.array_equal(run.points, list(Watch.frames.values()))
    assert np.allclose(run.steps["kinetic_energy"], [r.energies["kinetic"] for r in Watch.reports])
    with pytest.raises(weft.InputError, match="overwrite"):
        weft.Simulation(sheet(), folder)


def test_a_saved_simulation_goes_on_to_the_same_bits(sheet, folder):
    simulation = weft.Simulation({**sheet(pin=CORNERS), "parallel": {"reproducible": True}})
    simulation.advance(0.03)
    simulation.set_world(wind=[1, 0, 1])
    simulation.cut([3, 10, 17])
    simulation.save(folder)
    loaded = weft.Simulation.load(folder)
    for each in (simulation, loaded):
        each.advance(0.03)
    assert np.array_equal(simulation.positions(), loaded.positions())


def test_a_large_cloth_draws_a_warning_about_units(sheet):
    giant = weft.Mesh(170 * np.eye(3), [[0, 1, 2]])
    if weft.rank() == 0:
        with pytest.warns(weft.InputWarning, match="units"):
            weft.Simulation(sheet(grid=None, mesh=giant))
    else:
        weft.Simulation(sheet(grid=None, mesh=giant))


@pytest.mark.parametrize("change, message", [
    (lambda s: s.drag(49, [0, 0, 0]), "no vertex 49"),
    (lambda s: s.drag(42, [0, 0, 0]), "pinned"),
    (lambda s: s.drag([1, 2], [[0, 0, 0]]), r"shape \(2, 3\)"),
    (lambda s: s.drag(1, [0, np.nan, 0]), "not finite"),
    (lambda s: s.positions([1.5]), "whole numbers"),
    (lambda s: s.set_world(gravty=[0, 0, 1]), "gravity"),
    (lambda s: s.set_fabric("coton"), "cotton"),
    (lambda s: s.set_fabric("wool", cloth="shirt"), "sheet"),
    (lambda s: s.cut([0, 5]), "edge"),
    (lambda s: s.remove(range(72)), "triangle"),
    (lambda s: s.sew([[1, 2]]), "once sewn"),
    (lambda s: s.advance(-1), "seconds"),
])
def test_a_refused_change_changes_nothing(sheet, change, message):
    touched, untouched = (weft.Simulation(sheet(pin=CORNERS)) for _ in range(2))
    with pytest.raises(weft.InputError, match=message):
        change(touched)
    for each in (touched, untouched):
        each.step()
    assert np.array_equal(touched.positions(), untouched.positions())


def test_bad_scenes_are_named(sheet):
    endless = {}
    endless["cloth"] = endless
    for scene, message in [(sheet(fabrik="wool"), "fabric"), (endless, "nested"),
                           (sheet(translate={1, 2}), r"scene.cloth.0.translate.*set"),
                           (sheet(refine=30), "refine"), ("no such.toml", "no such.toml")]:
        with pytest.raises(weft.InputError, match=message):
            weft.Simulation(scene)
