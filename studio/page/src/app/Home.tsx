import { useSignal } from "@preact/signals";
import {
  Circle,
  FilePlus,
  Flag,
  FolderOpen,
  Footprints,
  History,
  Layers,
  Scissors,
  Shirt,
  Tent,
  Trash2,
  type LucideIcon,
} from "lucide-preact";
import { useEffect } from "preact/hooks";
import { forgetUnsaved } from "../document/unsaved";
import { emptyScene, flagScene, mannequin } from "../scene/additions";
import { Button, IconButton } from "../ui/controls";
import { confirm } from "../ui/dialogs";
import { attempt } from "../ui/notices";
import { chooseAndOpen, edited, newScene, openExample, resume, unsavedScenes } from "./opening";
import { site } from "./place";
import { TitleBar } from "./TitleBar";

type Card = [icon: LucideIcon, title: string, text: string, open: () => Promise<void>];

const starts: Card[] = [
  [
    FilePlus,
    "Empty scene",
    "Add cloth, obstacles and pins, and play.",
    () => newScene("untitled", emptyScene),
  ],
  [
    Scissors,
    "New garment",
    "Draw panels on the mannequin, and sew them.",
    () =>
      newScene(
        "garment",
        edited(emptyScene, (editor) => editor.append(["obstacle"], mannequin)),
        "garment",
      ),
  ],
  [
    FolderOpen,
    "Open a file",
    "A scene, a run, or a pattern from weft, GarmentCode or DXF.",
    chooseAndOpen,
  ],
];

const examples: Card[] = [
  [Flag, "Flag", "A small cloth in the wind, to pull about.", () => newScene("flag", flagScene)],
  [Layers, "Napkins", "Three layers fall on a ball.", () => openExample("demo")],
  [Circle, "Drape", "A square metre of cotton, at 4,225 vertices.", () => openExample("drape")],
  [Tent, "Canopy", "Posed by hand, with key frames.", () => openExample("canopy")],
  [
    Shirt,
    "Pocket shirt",
    "With a patch pocket and elastic cuffs.",
    () => openExample("pocket-shirt"),
  ],
  [Footprints, "Outfit", "A walk in a skirt, a shirt and a coat.", () => openExample("walk")],
];

function Cards({ cards }: { cards: Card[] }) {
  return (
    <div class="cards">
      {cards.map(([Icon, title, text, open]) => (
        <button type="button" key={title} aria-label={title} onClick={attempt(open)}>
          <Icon size={22} strokeWidth={1.6} />
          <strong>{title}</strong>
          <span>{text}</span>
        </button>
      ))}
    </div>
  );
}

function Unsaved() {
  const paths = useSignal<string[]>([]);
  const list = attempt(async () => (paths.value = await unsavedScenes()));
  useEffect(list, []);
  const discard = attempt(async (path: string) => {
    if (await confirm("Discard unsaved work", `The changes to ${path} will be lost.`, "Discard"))
      await forgetUnsaved(site.root, path);
    list();
  });
  if (paths.value.length === 0) return null;
  return (
    <>
      <h2>Unsaved work</h2>
      {paths.value.map((path) => (
        <div class="row" key={path}>
          <Button icon={History} label={path} onClick={attempt(() => resume(path))} />
          <IconButton
            icon={Trash2}
            label={`Discard the changes to ${path}`}
            onClick={() => discard(path)}
          />
        </div>
      ))}
    </>
  );
}

export function Home() {
  return (
    <div class="page">
      <TitleBar />
      <main class="home">
        <Unsaved />
        <h2>Start</h2>
        <Cards cards={starts} />
        <h2>Examples</h2>
        <Cards cards={examples} />
        <p class="quiet">The studio reads and saves files under {site.root}.</p>
      </main>
    </div>
  );
}
