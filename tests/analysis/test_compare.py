import html.parser
import shutil
import subprocess

import h5py
import matplotlib.image
import numpy as np
import pytest
from runs import table

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], float)


def squares(path, heights, size=1, **more):
    np.savez(path, points=[size * SQUARE + [0, 0, z] for z in heights],
             triangles=[[0, 1, 2], [0, 2, 3]], **more)
    return path


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = [], [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_tables_fields_and_the_report_on_any_ranks(weft, tmp_path):
    name = "=<script>&_\"é$^$.npz"
    words = ["compare", squares(tmp_path / name, [0.01, 0.02]), "--reference",
             squares(tmp_path / "ref.npz", [0, 0]), "-o"]
    weft(*words, tmp_path / "one")
    weft(*words, tmp_path / "three", ranks=3)
    rows = table(tmp_path / "one/metrics.csv")
    assert rows == table(tmp_path / "three/metrics.csv")
    assert list(rows[0])[:7] == ["series", "frame", "time", "vertex_rms", "chamfer", "hausdorff",
                                 "normal_degrees"]
    assert [(row["time"], row["chamfer"]) for row in rows] == [("0", "0.01"), ("0.04", "0.02")]
    assert rows[0]["series"] == "'" + name
    assert r"\&\_" in (tmp_path / "one/summary.tex").read_text()
    page = Page(tmp_path / "one/report.html")
    assert name in page.text and "script" not in page.tags and "svg" in page.tags
    assert "curvature at 0.04 s" in page.text
    assert (tmp_path / "one/report.html").read_text().count("<svg") > 5
    assert page.sources and all(source.startswith("data:image/png") for source in page.sources)
    with h5py.File(tmp_path / "three/errors_1.vtkhdf") as file:
        assert np.allclose(file["Frames/1/PointData/distance"], 0.02)


def test_without_matplotlib_the_report_lacks_only_its_plots(weft, tmp_path):
    frames = squares(tmp_path / "a.npz", [0, 0])
    result = weft("compare", frames, "--reference", frames, "-o", tmp_path, WEFT_PYTHON="false")
    assert "install Matplotlib" in result.stderr
    tags = Page(tmp_path / "report.html").tags
    assert "table" in tags and "img" in tags and "svg" not in tags


def test_reruns_give_a_noise_floor_under_a_methods_error(weft, coarse, folded, tmp_path):
    weft("compare", folded, "--reference", coarse, "--reruns", 1, "--every", 2, "-o", tmp_path)
    rows = table(tmp_path / "metrics.csv")
    assert [(row["series"], row["frame"]) for row in rows] == [
        ("folded", "1"), ("folded", "3"), ("noise floor", "1"), ("noise floor", "3")]
    assert 0 < float(rows[3]["vertex_rms"]) < float(rows[1]["vertex_rms"])
    assert float(rows[0]["flicker_degrees"]) > 0 and rows[1]["intersections"] == "0"


def test_the_same_frames_score_alike_as_a_run_and_as_arrays(weft, tmp_path):
    """Each run dents a yielding body in its own way."""
    scene = tmp_path / "scene.toml"
    scene.write_text("""time.duration = 0.2
        obstacle = [{ rig = "mannequin", clip = "none", flesh = 1e4 }]
        [[cloth]]
        grid = { size = [0.1, 0.1], vertices = [7, 7] }
        translate = [0, 0, 1.73]""")
    for gsm in (5000, 100):
        weft("run", scene, "--set", f"cloth.0.fabric={{gsm={gsm}}}", "-o", tmp_path / str(gsm))
    weft("export", tmp_path / "5000", "--format", "npz", "-o", tmp_path / "arrays.npz")
    weft("compare", tmp_path / "5000", tmp_path / "arrays.npz", "--reference", tmp_path / "100",
         "--every", 9, "-o", tmp_path / "out", WEFT_PYTHON="false")
    run, arrays, reference = table(tmp_path / "out/summary.csv")
    assert run | {"series": ""} == arrays | {"series": ""}
    assert run["intersections"] == "0" and float(reference["inside_share"]) == 0

    weft("export", tmp_path / "100", "--format", "npz", "-o", tmp_path / "reference.npz")
    weft("compare", tmp_path / "5000", "--reference", tmp_path / "reference.npz", "--every", 9,
         "-o", tmp_path / "again", WEFT_PYTHON="false")
    assert table(tmp_path / "again/summary.csv")[0] == run and float(run["inside_share"]) > 0


def test_times_and_sizes_that_do_not_match_are_named(weft, tmp_path):
    words = ["--reference", squares(tmp_path / "ref.npz", [0, 0, 0]), "-o", tmp_path / "out"]
    slow = squares(tmp_path / "slow.npz", [0, 0], times=[0, 0.08])
    assert "the times do not match" in weft("compare", slow, *words, status=2).stderr
    large = squares(tmp_path / "large.npz", [0, 0, 0], size=100)
    assert "the sizes do not match" in weft("compare", large, *words, ranks=2, status=2).stderr
    assert not (tmp_path / "out").exists()
    weft("compare", slow, *words, "--common")
    assert [row["time"] for row in table(tmp_path / "out/metrics.csv")] == ["0", "0.08"]


@pytest.mark.slow
def test_the_report_displays_in_chromium(weft, coarse, folded, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    weft("compare", folded, "--reference", coarse, "-o", tmp_path)
    subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-gpu",
                    "--disable-background-networking", f"--user-data-dir={tmp_path / 'profile'}",
                    "--window-size=1200,3200", f"--screenshot={tmp_path / 'page.png'}",
                    (tmp_path / "report.html").as_uri()], check=True, timeout=120)
    red, green, blue = np.moveaxis(matplotlib.image.imread(tmp_path / "page.png")[..., :3], 2, 0)
    assert (blue > red + 0.15).mean() > 0.02  # the cloth
    assert (red > green + 0.15).mean() > 0.001  # its errors
    assert ((red < 0.02) & (abs(blue - 0xb2 / 255) < 0.02)).sum() > 1000  # the plots' lines
