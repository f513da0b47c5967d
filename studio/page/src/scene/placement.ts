import { MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { Editor } from "../document/editor";
import { numberOf, numbersOf, rounded, tablesOf, type Path } from "../document/tree";
import type { Table } from "../server/protocol";

/** Returns what a table's `rotate` and `translate` do. `unit` is that of its lengths, in metres. */
export function placementOf(table: Table, unit = 1): Matrix4 {
  const matrix = new Matrix4();
  for (const { axis, degrees } of tablesOf(table.rotate)) {
    const along = new Vector3(...numbersOf(axis, [0, 0, 1])).normalize();
    matrix.premultiply(
      new Matrix4().makeRotationAxis(along, MathUtils.degToRad(numberOf(degrees, 0))),
    );
  }
  return matrix.setPosition(
    new Vector3(...numbersOf(table.translate, [0, 0, 0])).multiplyScalar(unit),
  );
}

/** Gives the table at a path a new placement. `old` has the keys that hold for it now. */
export function writePlacement(
  editor: Editor,
  path: Path,
  old: Table,
  matrix: Matrix4,
  unit = 1,
): void {
  const turn = new Quaternion().setFromRotationMatrix(matrix);
  if (turn.angleTo(new Quaternion().setFromRotationMatrix(placementOf(old))) > 1e-6) {
    const axis = new Vector3(turn.x, turn.y, turn.z).multiplyScalar(Math.sign(turn.w) || 1);
    const degrees = rounded(MathUtils.radToDeg(turn.angleTo(new Quaternion())), 2);
    editor.set([...path, "rotate"], {
      axis:
        degrees === 0
          ? [0, 0, 1]
          : axis
              .normalize()
              .toArray()
              .map((x) => rounded(x)),
      degrees,
    });
  }
  const decimals = Math.ceil(3 + Math.log10(unit));
  editor.set(
    [...path, "translate"],
    new Vector3()
      .setFromMatrixPosition(matrix)
      .toArray()
      .map((x) => rounded(x / unit, decimals)),
  );
}
