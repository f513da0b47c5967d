import type { LucideIcon } from "lucide-preact";
import { IconButton } from "../ui/controls";
import { useShortcuts } from "../ui/input";
import { useBench, type Tool } from "./workbench";

export interface ToolEntry {
  tool: Tool;
  icon: LucideIcon;
  label: string;
  key: string;
  /** Says how it is used, while it is in hand. */
  hint?: string;
}

export function Tools({ entries }: { entries: ToolEntry[] }) {
  const { tool } = useBench();
  useShortcuts(
    Object.fromEntries(entries.map((entry) => [entry.key, () => (tool.value = entry.tool)])),
  );
  const hint = entries.find((entry) => entry.tool === tool.value)?.hint;
  return (
    <>
      <div class="tools palette">
        {entries.map((entry) => (
          <IconButton
            key={entry.tool}
            icon={entry.icon}
            label={entry.label}
            keys={entry.key.toUpperCase()}
            isOn={tool.value === entry.tool}
            onClick={() => (tool.value = entry.tool)}
          />
        ))}
      </div>
      {hint && <p class="hint">{hint}</p>}
    </>
  );
}
