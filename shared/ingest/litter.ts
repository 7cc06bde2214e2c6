const LITTER = /(?:^|\/)(?:\.(?!\.?\/)|~\$|__MACOSX(?:\/|$)|(?:thumbs\.db|desktop\.ini)$)/i;
const UNFINISHED = /(?:\.(?:crdownload|download|filepart|part|partial|tmp)|~)$/i;

/** What operating systems, editors and unfinished copies leave beside real files. `name` is a path with `/`. */
export function isLitter(name: string): boolean {
  return LITTER.test(name) || UNFINISHED.test(name);
}
