import { FolderOpen, Keyboard } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Button, IconButton } from "../ui/controls";
import { showDialog } from "../ui/dialogs";
import { useShortcuts } from "../ui/input";
import { attempt } from "../ui/notices";
import { chooseAndOpen } from "./opening";
import { goHome } from "./place";

const shortcuts = [
  ["Drag, right drag, wheel", "Orbit, pan and zoom"],
  ["Space", "Play or pause"],
  ["← →", "Step"],
  ["R", "Reset the scene"],
  ["F, W", "Fit the view, show the triangles"],
  ["V, E, G, N", "Move, turn, pull, pin"],
  ["P, H, D, S, C, T", "Panel, hole, dart, seam, cut, triangles"],
  ["K", "Set a key frame"],
  ["Enter, Esc", "Finish or give up a drawing"],
  ["Alt", "Draw without snapping"],
  ["Delete", "Remove what is selected"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
  ["Ctrl+S, Ctrl+O", "Save, open"],
];

function showShortcuts(): void {
  void showDialog("Keys", () => (
    <table class="values">
      <tbody>
        {shortcuts.map(([keys, action]) => (
          <tr key={keys}>
            <th>{keys}</th>
            <td>{action}</td>
          </tr>
        ))}
      </tbody>
    </table>
  ));
}

export function TitleBar({ name, children }: { name?: string; children?: ComponentChildren }) {
  useEffect(() => void (document.title = name ? `${name} – weft studio` : "weft studio"), [name]);
  useShortcuts({ "Ctrl+o": attempt(chooseAndOpen), "?": showShortcuts });
  return (
    <header class="title-bar">
      <button
        type="button"
        class="brand"
        title="Back to the start. Unsaved work is kept."
        onClick={goHome}
      >
        weft <span>studio</span>
      </button>
      {name && <h1 class="name">{name}</h1>}
      <div class="row wide">{children}</div>
      <Button icon={FolderOpen} label="Open" keys="Ctrl+O" onClick={attempt(chooseAndOpen)} />
      <IconButton icon={Keyboard} label="Keys" keys="?" onClick={showShortcuts} />
    </header>
  );
}
