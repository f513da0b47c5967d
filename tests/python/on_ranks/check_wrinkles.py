import numpy as np
import pytest
import weft


@pytest.fixture
def coarse(sheet, folder):
    scene = sheet(time={"duration": 0.08}, pin=[{"vertices": [0, 48]}])
    with weft.Simulation(scene, folder / "coarse") as simulation:
        simulation.run()
    return weft.open_run(folder / "coarse")


class Lifted(weft.Augmenter):
    def attach(self, coarse, dense):
        self.dense = dense

    def augment(self, frame):
        return frame.smooth + [0, 0, frame.time]


def test_an_augmenter_places_the_vertices_that_subdivide_has(coarse, folder):
    settings = {"refine": 2, "rounding": 0.3}
    plain = weft.wrinkle(coarse, "subdivide", folder / "plain", settings=settings)
    method = Lifted()
    lifted = weft.wrinkle(coarse.path, method, folder / "lifted", settings=settings)
    assert lifted.record["wrinkle"]["type"] == "Lifted" and method.dense.count == 25 * 25
    assert np.allclose(lifted.points[:] - plain.points[:], coarse.times[:, None, None] * [0, 0, 1])
    dense = method.dense
    assert np.allclose(dense.interpolate(coarse.points[0]), plain.points[0, dense.ids])
    assert np.allclose(weft.compare(lifted, plain)["vertex_rms"], coarse.times)


def test_an_exception_on_one_rank_is_raised_on_all(coarse, folder):
    class Faulty(Lifted):
        def augment(self, frame):
            return frame.smooth * (1 / weft.rank())

    with pytest.raises(ZeroDivisionError if weft.rank() == 0 else weft.RunError):
        weft.wrinkle(coarse, Faulty(), folder / "out", settings={"refine": 1})


def test_positions_of_the_wrong_shape_are_refused(coarse, folder):
    class Flat(Lifted):
        def augment(self, frame):
            return frame.smooth[:, :2]

    with pytest.raises(weft.InputError, match="Flat.augment"):
        weft.wrinkle(coarse, Flat(), folder / "out")
