/** Files that were dropped or chosen, with their paths inside any folder: the first folder names the term. */
import { spanFromName } from "../shared/domain/term.ts";
import { isLitter } from "../shared/ingest/litter.ts";

export type Picked = { name: string; content: Blob };

export function chosenFiles(files: FileList): Picked[] {
  return exportOf([...files].map((content) => ({ name: content.webkitRelativePath || content.name, content })));
}

export async function droppedFiles({ items, files }: DataTransfer): Promise<Picked[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return chosenFiles(files);
  return exportOf((await Promise.all(entries.map(filesIn))).flat());
}

async function filesIn(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const content = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), content }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  // Chromium gives a folder's entries a hundred at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** As on the command line, the name of an export's one folder is kept only if it is a term's. */
function exportOf(all: Picked[]): Picked[] {
  const files = all.filter(({ name }) => !isLitter(name));
  const [folder = ""] = files[0]?.name.split("/") ?? [];
  const isWrapper = files.every(({ name }) => name.startsWith(`${folder}/`)) && spanFromName(folder) === null;
  return isWrapper ? files.map((file) => ({ ...file, name: file.name.slice(folder.length + 1) })) : files;
}
