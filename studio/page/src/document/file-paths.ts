/** Paths on the server, which are absolute or relative to the folder that it was started in. */

export function baseName(path: string): string {
  return path.replace(/\/+$/, "").split("/").at(-1) ?? "";
}

export function stemOf(path: string): string {
  return baseName(path).replace(/\.[^.]*$/, "");
}

export function extensionOf(path: string): string {
  return /\.[^./]*$/.exec(path)?.[0].toLowerCase() ?? "";
}

export function folderOf(path: string): string {
  return joined(path, "..");
}

export function joined(folder: string, path: string): string {
  const whole = path.startsWith("/") ? path : `${folder}/${path}`;
  const parts: string[] = [];
  for (const part of whole.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return whole.startsWith("/") ? `/${parts.join("/")}` : parts.join("/") || ".";
}

/** Returns the way from a folder to a path. `root` is the absolute path of the server's folder. */
export function relativeTo(folder: string, path: string, root: string): string {
  const [from, to] = [folder, path].map((each) => joined(root, each).split("/").filter(Boolean));
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) ++shared;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/") || ".";
}
