"""Bodies as labs have them: models in the layout of SMPL, bare meshes, and a garment on each."""

import json

import numpy as np
import pytest
from people import TO_Y_UP, bvh, write_obj
from runs import points, record
from scipy.spatial.transform import Rotation

PARENTS = [-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21]
# Those of the left side and the middle, by their numbers in SMPL, with z up.
JOINTS = {0: (0, 0.95), 1: (0.09, 0.9), 3: (0, 1.05), 4: (0.1, 0.5), 6: (0, 1.17), 7: (0.1, 0.08),
          9: (0, 1.28), 10: (0.1, 0.02), 12: (0, 1.47), 13: (0.07, 1.4), 15: (0, 1.56),
          16: (0.19, 1.4), 18: (0.38, 1.2), 20: (0.56, 1.03), 22: (0.62, 0.97)}
FAR_CLOTH = """time.duration = 0.12
cloth = [{ grid = { size = [0.1, 0.1], vertices = [2, 2] }, translate = [5, 0, 0] }]
[[obstacle]]
yields = false
"""


def run_body(weft, folder, keys, name="run", **options):
    (folder / f"{name}.toml").write_text(FAR_CLOTH + keys)
    return weft("run", folder / f"{name}.toml", "-o", folder / name, **options)


def exported(weft, run):
    weft("export", run, "--format", "npz", "-o", f"{run}.npz")
    return np.load(f"{run}.npz")


@pytest.fixture(scope="module")
def mannequin(weft, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mannequin")
    run_body(weft, folder, "rig = 'mannequin'\nclip = 'none'")
    return dict(exported(weft, folder / "run"))


@pytest.fixture(scope="module")
def model(mannequin):
    rest, random = mannequin["body_points"][0], np.random.default_rng(1)
    joints = np.array([(x, 0, z) for x, z in (
        JOINTS[j] if j in JOINTS else np.multiply(JOINTS[j - 1], (-1, 1)) for j in range(24))])
    distances = np.linalg.norm(rest[:, None] - joints, axis=2)
    weights = np.where(distances <= np.sort(distances)[:, 3:4], distances ** -4.0, 0)
    regressor = distances.T ** -4.0
    template = rest @ TO_Y_UP.T
    return {"v_template": template, "f": mannequin["body_triangles"].astype(np.uint32),
            "kintree_table": np.array([PARENTS, range(24)]).astype(np.uint32),
            "weights": weights / weights.sum(1, keepdims=True),
            "J_regressor": regressor / regressor.sum(1, keepdims=True),
            "shapedirs": np.einsum("vi,ijk->vjk", template, random.normal(0, 0.02, (3, 3, 4))),
            "posedirs": np.einsum("vi,ijk->vjk", np.sin(5 * template),
                                  random.normal(0, 0.002, (3, 3, 207))).astype(np.float32)}


def motion(joints=24, size=0.2):
    random = np.random.default_rng(2)
    poses = random.normal(0, size, (1, joints, 3)) + random.normal(0, size / 20, (4, joints, 3))
    poses[:, 0] = (Rotation.from_rotvec(poses[:, 0]) * Rotation.from_matrix(TO_Y_UP.T)).as_rotvec()
    return {"poses": poses.reshape(4, -1), "trans": random.normal(0, size / 10, (4, 3)),
            "betas": np.array([1, -0.5, 0.3, 0.7, 9, 9]), "mocap_framerate": 25.0,
            "gender": np.array("neutral")}


def evaluate(model, shape, pose, shift):
    """The equations of Loper et al. (2015)."""
    shaped = model["v_template"] + model["shapedirs"] @ shape
    joints, turns = model["J_regressor"] @ shaped, Rotation.from_rotvec(pose).as_matrix()
    posed = shaped + model["posedirs"] @ (turns[1:] - np.eye(3)).ravel()
    moves = []
    for turn, joint, parent in zip(turns, joints, PARENTS):
        move = np.block([[turn, (joint - turn @ joint)[:, None]], [0, 0, 0, 1]])
        moves.append(move if parent < 0 else moves[parent] @ move)
    blended = np.einsum("vj,jab->vab", model["weights"], moves)
    return np.einsum("vab,vb->va", blended[:, :3, :3], posed) + blended[:, :3, 3] + shift


@pytest.mark.parametrize("joints, shape", [(24, [0.5, 2]), (52, None)])
def test_a_model_moves_as_its_equations_say(weft, model, tmp_path, joints, shape):
    clip = motion(joints)
    np.savez(tmp_path / "model.npz", **model)
    np.savez_compressed(tmp_path / "clip.npz", **clip)
    keys = "rig = 'model.npz'\nclip = 'clip.npz'\n" + (f"shape = {shape}" if shape else "")
    run_body(weft, tmp_path, keys, ranks=2 if shape else 1)
    (tmp_path / "model.npz").unlink()
    weft("resume", tmp_path / "run", "--set", "time.duration=0.16")
    data = exported(weft, tmp_path / "run")
    poses = clip["poses"].reshape(4, -1, 3)[:, :24].copy()
    poses[:, 22:] *= joints == 24  # the other model's fingers are not this one's hands
    for frame, moment in enumerate([0, 1, 2, 3, 3]):
        wanted = evaluate(model, [*shape, 0, 0] if shape else clip["betas"][:4], poses[moment],
                          clip["trans"][moment])
        assert abs(data["body_points"][frame] - wanted).max() < 1e-7
    assert list(data["body_parents"]) == PARENTS
    assert np.allclose(data["body_pose"][:4, 1:] @ TO_Y_UP.T, poses[:, 1:])


@pytest.mark.parametrize("in_model, in_clip, words", [
    ({}, {"poses": np.zeros((4, 30))}, "clip.npz: 'poses' has 30 numbers a frame"),
    ({}, {"trans": np.zeros((3, 3))}, "'trans': its shape is (3, 3); give one of (4, 3)"),
    ({"weights": np.zeros((5, 24))}, {}, "model.npz: 'weights': its shape is (5, 24)"),
], ids=range(3))
def test_files_that_do_not_fit_are_named(weft, model, tmp_path, in_model, in_clip, words):
    np.savez(tmp_path / "model.npz", **{**model, **in_model})
    np.savez(tmp_path / "clip.npz", **{**motion(), **in_clip})
    result = run_body(weft, tmp_path, "rig = 'model.npz'\nclip = 'clip.npz'", status=2)
    assert words in result.stderr


@pytest.mark.parametrize("degrees", [0, 130])
def test_a_bare_mesh_is_rigged_from_the_clip(weft, mannequin, tmp_path, degrees):
    turn = Rotation.from_euler("z", degrees, degrees=True).as_matrix()
    rest = mannequin["body_points"][0]
    write_obj(tmp_path / "body.obj", rest @ turn.T, mannequin["body_triangles"])
    (tmp_path / "clip.bvh").write_text(bvh([{2: 10 * k} for k in range(4)]))
    run_body(weft, tmp_path, "rig = 'body.obj'\nclip = 'clip.bvh'")
    data = exported(weft, tmp_path / "run")
    joints, known = data["body_joints"][0], mannequin["body_joints"][0]
    legs, shoulders = joints[[5, 6, 7]], joints[[2, 8]]
    assert abs(legs[:, 2] - known[[5, 6, 7], 2]).max() < 0.02
    assert np.linalg.norm(shoulders - known[[10, 18]], axis=1).max() < 0.04
    # It now faces as the clip does. The arms are level, and only the left forearm then moves.
    first, last = data["body_points"][[0, -1]]
    assert abs(first[abs(first[:, 0]) > 0.35, 2] - 1.4).max() < 0.1
    moved = np.linalg.norm(last - first, axis=1)
    assert moved[first[:, 0] < 0.3].max() < 0.003 and moved.max() > 0.15


@pytest.mark.longer
def test_one_command_carries_a_garment_from_its_own_body_into_a_clip(weft, model, tmp_path):
    clip, start = motion(size=0.03), [-1.0, 0, 0, 0]
    np.savez(tmp_path / "model.npz", **model)
    np.savez(tmp_path / "clip.npz", **clip)
    body = evaluate(model, start, np.zeros((24, 3)), 0)
    # A band round the hips, in centimetres, whose two ends are sewn together.
    hips = body[(abs(body[:, 1] - 0.98) < 0.06) & (abs(body[:, 0]) < 0.3)]
    centre, half = (hips.max(0) + hips.min(0)) / 2, 1.12 * np.ptp(hips, axis=0) / 2
    angle, height = np.tile(np.linspace(0, 2 * np.pi, 17), 2), np.repeat([-0.02, 0.02], 17)
    band = centre + np.c_[half[0] * np.cos(angle), height, half[2] * np.sin(angle)]
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(band[:17], axis=0), axis=1))]
    write_obj(tmp_path / "band.obj", 100 * band, [(k, k + 1, k + 18, k + 17) for k in range(16)],
              100 * np.c_[np.tile(along, 2), height])
    (tmp_path / "seams.csv").write_text("vertex,a\n16,0\n33,17\n")
    weft("dress", tmp_path / "band.obj", tmp_path / "model.npz", tmp_path / "clip.npz", "--units",
         "cm", "--stitches", tmp_path / "seams.csv", "--start", start, "-o", tmp_path / "run",
         "--set", "time.step=0.04", "--set", "world.gravity=[0,0,0]", ranks=2)
    assert json.loads(weft("audit", tmp_path / "run", "--json").stdout)["intersections"] == 0
    last = round(25 * record(tmp_path / "run")["progress"]["time"])
    wanted = evaluate(model, clip["betas"][:4], clip["poses"][3].reshape(-1, 3), clip["trans"][3])
    assert abs(points(tmp_path / "run", 0, "obstacles") - body @ TO_Y_UP).max() < 1e-7
    assert abs(points(tmp_path / "run", last, "obstacles") - wanted).max() < 0.01
    worn = points(tmp_path / "run", last)
    assert np.linalg.norm(worn[[16, 33]] - worn[[0, 17]], axis=1).max() < 1e-3
