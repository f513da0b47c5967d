"""The studio's server and its workers, without a browser. The page has tests of its own."""

import json
import re
import shutil
import signal
import struct
import subprocess
import tarfile
import urllib.request
from contextlib import contextmanager

import h5py
import numpy as np
import pytest
from runs import BAG_SCENE, BUILD, PATIENCE, PROGRAM, ROOT, points

pytestmark = pytest.mark.skipif(not (BUILD / "share/weft/studio").is_dir(),
                                reason="the studio's page is not built")

SHEET = """time.duration = 0.08
parallel.reproducible = true
[[cloth]]
grid = { size = [0.3, 0.3], vertices = [7, 7] }
translate = [0, 0, 0.11]
"""
BALL = "[[obstacle]]\nsphere = { center = [0, 0, 0], radius = 0.1 }\n"


class Client:
    def __init__(self, address):
        self.site, self.token = address.split("?")
        self.seen, self.revision, self.latest = 0, 0, {}

    def post(self, name, **body):
        """Returns the messages of the answer, each with its arrays among its keys."""
        request = urllib.request.Request(f"{self.site}api/{name}?{self.token}",
                                         json.dumps(body).encode(),
                                         {"Content-Type": "application/json"})
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        data, messages = opener.open(request, timeout=60 * PATIENCE).read(), []
        while data:
            header, size = struct.unpack_from("<II", data)
            messages.append(json.loads(data[8:8 + header]))
            for key, array in messages[-1].pop("arrays", {}).items():
                messages[-1][key] = np.frombuffer(data, f"<{array['type'][0]}4", array["count"],
                                                  8 + header + array["offset"])
            data = data[8 + header + size:]
        return messages

    def wait(self, condition):
        for _ in range(10_000):
            news, *messages = self.post("news", seen=self.seen)
            assert messages, self.latest["status"]
            self.seen = news["number"]
            self.latest |= {message["kind"]: message for message in messages}
            if condition():
                return
        pytest.fail(str(self.latest["status"]))

    def do(self, type, until=None, **keys):
        self.post("command", type=type, **keys)
        if until:
            self.latest["status"] = {}
            self.wait(lambda: self.latest["status"].get("phase") == until
                      and self.latest["status"]["revision"] == str(self.revision))

    def load(self, text, until="ready", how="follow"):
        self.revision += 1
        self.do("load", until, path="scene.toml", files={"scene.toml": text}, how=how,
                revision=str(self.revision))

    def points(self):
        count = len(self.latest["shape"]["pin"])
        return self.latest["frame"]["points"].reshape(-1, 3)[:count]


@contextmanager
def studio(folder, ranks=1):
    launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
    server = subprocess.Popen([*launcher, PROGRAM, "studio", "--port", "0", "--no-browser"],
                              cwd=folder, stdout=subprocess.PIPE, text=True)
    try:
        yield Client(re.search(r"http\S+", server.stdout.readline())[0])
    finally:
        server.send_signal(signal.SIGINT)
        rest, _ = server.communicate(timeout=30 * PATIENCE)
    assert ranks > 1 or (server.returncode, rest) == (0, "")


@pytest.mark.parametrize("ranks", [1, 3])
def test_it_simulates_what_the_command_does(weft, tmp_path, ranks):
    (tmp_path / "saved.toml").write_text(SHEET + BALL)
    weft("run", tmp_path / "saved.toml", "-o", tmp_path / "run")
    with studio(tmp_path, ranks) as client:
        client.load(SHEET + BALL)
        client.do("show", field="ease")
        client.do("play", "paused")
        assert (client.points() == points(tmp_path / "run", 2).astype("f4")).all()
        ease = np.linalg.norm(client.points(), axis=1) - 0.1
        assert np.allclose(client.latest["frame"]["field"], ease, atol=1e-3)
        stored, = client.post("ask", type="shape", path="run", frame=2)
        assert (stored["triangles"] == client.latest["shape"]["triangles"]).all()


@pytest.mark.parametrize("ranks", [1, 2])
def test_edits_that_can_be_followed_keep_the_state(tmp_path, ranks):
    scene = 'integrator.scheme = "euler"\n' + SHEET
    with studio(tmp_path, ranks) as client:
        client.load(scene)
        client.do("play", "paused")
        height = client.points()[0, 2]
        client.load("world.drag = -1\n" + scene, "refused")
        for more in ['fabric = "silk"\n', 'fabric = "silk"\nfriction = 0.1\n']:
            client.load("world.gravity = [0, 0, 0]\n" + scene + more, "paused")
            client.do("step", "paused")
            height -= 0.01 * 9.81 * 0.08
            assert np.allclose(client.points()[:, 2], height, atol=1e-4)
        client.load(scene + "refine = 1\n")
        assert client.latest["frame"]["time"] == 0


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_hand_lifts_cloth_and_cannot_tear_it(tmp_path, ranks):
    scene = "world.drag = 20\n" + SHEET.replace("0.08", "100")
    with studio(tmp_path, ranks) as client:
        client.load(scene)
        client.do("grab", vertex=24)
        client.do("move", to=[0.1, 0, 0.4])
        client.wait(lambda: client.latest["frame"]["time"] > 1)
        # The spring gives 2 cm under the cloth's weight.
        assert np.allclose(client.points()[24], [0.1, 0, 0.38], atol=3e-3)

        client.load(scene + "pin = [{ vertices = [0] }]\n" + BALL)
        client.do("grab", vertex=48)
        client.do("move", to=[50, 50, -50])
        client.wait(lambda: client.latest["frame"]["time"] > 0.5)
        assert client.latest["status"]["phase"] == "playing"


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_sewn_garment_stays_sewn_until_its_pattern_changes(tmp_path, ranks):
    with studio(tmp_path, ranks) as client:
        client.load(BAG_SCENE)
        open_count = len(client.points())
        client.do("sew", "ready")
        sewn = client.points().copy()
        assert len(sewn) < open_count
        client.load(BAG_SCENE + 'look.color = "#ff0000"\n')
        assert (client.points() == sewn).all()
        assert client.latest["shape"]["looks"][-1]["color"] == [1, 0, 0]
        cut = 'pattern.cut = [{ panel = "a", points = [[0.08, 0.3], [0.1, 0.1], [0.12, 0.3]] }]\n'
        client.load(BAG_SCENE + cut, how="alter")
        assert not client.latest["status"]["isOpen"]
        client.load(BAG_SCENE)
        assert len(client.points()) == open_count


def test_a_run_cannot_take_its_values_from_another_file(tmp_path, small_run):
    shutil.copytree(small_run, tmp_path / "work/run")
    np.full(3000, 7.0).tofile(tmp_path / "private")
    with h5py.File(tmp_path / "work/run/cloth.vtkhdf", "r+") as file:
        del file["VTKHDF/Points"]
        file.create_dataset("VTKHDF/Points", (1000, 3), "f8",
                            external=[(tmp_path / "private", 0, 24000)])
    with studio(tmp_path / "work") as client:
        assert "damaged" in client.post("ask", type="frame", path="run", frame=0)[0]["error"]


def test_every_kind_of_stored_series_is_read(weft, tmp_path, small_run):
    with tarfile.open(ROOT / "tests/io/stored/format-1.tar.xz") as archive:
        archive.extractall(tmp_path)
    (tmp_path / "bag.toml").write_text(BAG_SCENE)
    weft("sew", tmp_path / "bag.toml", "-o", tmp_path / "sewn")
    weft("wrinkle", small_run, "--method", "subdivide", "-o", tmp_path / "wrinkled")
    with studio(tmp_path) as client:
        for series in tmp_path.rglob("cloth.vtkhdf"):
            run = str(series.parent)
            summary, = client.post("ask", type="summary", path=run)
            last = len(summary["times"]) - 1
            shape, = client.post("ask", type="shape", path=run, frame=last)
            frame, = client.post("ask", type="frame", path=run, frame=last)
            cloth = points(series.parent, last).astype("f4").ravel()
            assert (frame["points"][:len(cloth)] == cloth).all()
            assert len(frame["points"]) == 3 * len(shape["object"])
            assert shape["object"].max() < len(shape["objects"]) <= len(shape["looks"])
            assert (len(shape["segments"]) > 0) == (series.parent / "hair.vtkhdf").exists()


def test_bad_arguments_are_refused(weft, tmp_path):
    assert "no such scene" in weft("studio", tmp_path / "none.toml", ranks=2, status=2).stderr
    assert "cannot open this" in weft("studio", __file__, status=2).stderr
    assert "from 0 to 65535" in weft("studio", "--port", "-1", status=2).stderr
