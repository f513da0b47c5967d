#!/usr/bin/env bash
# Makes the stored runs in the working folder, with the weft and the python3 that are on the PATH.
set -euo pipefail

python3 - <<'END'
import matplotlib.pyplot, numpy as np
matplotlib.pyplot.imsave("weave.png", np.eye(2))
corners = 0.08 * np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])
faces = [[k, (k + 1) % 4, 4] for k in range(4)] + [[(k + 1) % 4, k, 5] for k in range(4)]
np.savez("body.npz", points=[corners + [0.1, 0, z] for z in (-0.09, -0.07)], times=[0, 0.2],
         triangles=faces)
END
printf 'v %s 0\n' '-.1 -.1' '0 -.1' '0 .1' '-.1 .1' '0 -.1' '.1 -.1' '.1 .1' '0 .1' >split.obj
printf 'f 1 2 3 4\nf 5 6 7 8\n' >>split.obj
cat >stack.toml <<'END'
time.duration = 0.08
integrator.scheme = "bdf2"
[[cloth]]
mesh = "split.obj"
weld = true
refine = 1
bending = "midedge"
fabric = { preset = "cotton", yield_curvature = 5 }
translate = [0, 0, 0.002]
repeat = { count = 2, translate = [0.01, 0, 0.003] }
look.texture = "weave.png"
[[obstacle]]
capsule = { from = [0, -0.2, -0.03], to = [0, 0.2, -0.03], radius = 0.03 }
END
cat >sheet.toml <<'END'
time.duration = 0.08
[[cloth]]
grid = { size = [0.2, 0.2], vertices = [5, 5] }
pin = [{ vertices = [0, 4] }]
[[obstacle]]
plane = { point = [0, 0, -0.01], normal = [0, 0, 1] }
END
cat >dressed.toml <<'END'
time.duration = 0.08
sew = { fit = 0.08, speed = 1 }
[[cloth]]
edge_length = 0.07
pattern.panel = [
  { name = "a", outline = [[0, 0], [0.2, 0], [0.2, 0.2], [0, 0.2]], translate = [0, -0.02, 0] },
  { name = "b", like = "a", translate = [0, 0.02, 0] },
]
pattern.seam = [{ join = ["a.2", "b.2"] }]
pin = [{ box = { min = [-1, -1, 0.19], max = [1, 1, 1] } }]
look.color = "#3070c0"
[[hair]]
style = { segments = 3, curves = [[[0, 0, 1], [0.1, 0, 1]]] }
[[obstacle]]
sequence = "body.npz"
END

runs=format-1
weft run stack.toml -o $runs/stack
weft run sheet.toml -o $runs/kinematic --set integrator=explicit --set collision.response=kinematic \
  --set cloth.0.fabric.gsm=150
weft run dressed.toml -o $runs/dressed
weft sew dressed.toml -o $runs/sewn
weft run sheet.toml -o $runs/short --set time.duration=0.03
weft run sheet.toml -o $runs/stopped --set time.step=0.04 --set time.duration=0.16 \
  --set checkpoint.wall_limit=1e-6 || (($? == 75))
weft wrinkle $runs/stack -o $runs/wrinkled --method curves --set edge=0.05
python3 - <<'END'
import weft
with weft.Simulation("sheet.toml", "format-1/recorded") as sheet:
    sheet.advance(0.04)
    sheet.cut([22, 17, 12])
    sheet.advance(0.04)
END
tar --create --xz --owner=0 --group=0 --numeric-owner --file format-1.tar.xz $runs

going_on=(stack kinematic dressed stopped short)
for run in "${going_on[@]}"; do
  weft resume "$runs/$run" --set time.duration=0.16 --set checkpoint.wall_limit=0
done
python3 - "${going_on[@]}" <<'END'
import sys, numpy as np, weft
np.savez("format-1-ends.npz",
         **{run: weft.open_run(f"format-1/{run}").points[4] for run in sys.argv[1:]})
END
