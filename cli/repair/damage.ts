import type { StoredFile } from "../../shared/platform/embedded/checksums.ts";
import type { Local } from "../runtime/local.ts";

/** A key is `<institution>/<folder>/<id>`, and then a suffix or a file's name. */
export type Damage = StoredFile & { folder: string; id: string; file: string };

/** A sentence for the user on something that could not be made again. */
export type Loss = string;

export function findDamage({ platform, store }: Local): Damage[] {
  return (["data", "results"] as const)
    .flatMap((name) => platform.checksums.damaged(name, `${store.institution}/`))
    .map((stored) => {
      const [, folder, id, file] = stored.key.match(/^[^/]+\/([^/]+)\/([^./]*).?(.*)$/)!;
      return { ...stored, folder: folder!, id: id!, file: file! };
    });
}

export function idsIn(damage: Damage[], ...folders: string[]): Set<string> {
  return new Set(damage.filter(({ folder }) => folders.includes(folder)).map(({ id }) => id));
}
