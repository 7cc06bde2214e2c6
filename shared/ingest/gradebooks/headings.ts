import { withPlainWidths } from "../table/cells.ts";

/** Longer than any title. It bounds the work of every pattern that a heading is tried against. */
const LONGEST_HEADING = 600;

/** A heading as it is shown: on one line, and without what exporters add to stop a spreadsheet running it. */
export function cleanHeading(cell: string): string {
  const half = LONGEST_HEADING / 2;
  const short = cell.length > LONGEST_HEADING ? cell.slice(0, half) + cell.slice(-half) : cell;
  return withPlainWidths(short.toWellFormed().normalize())
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/^="(.*)"$|^'([-=+@].*)/, "$1$2");
}

/** Lower-case words with no accents or punctuation: `Quiz1_Score` gives `quiz 1 score`. */
export function wordsOf(heading: string): string {
  return heading
    .slice(0, LONGEST_HEADING)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)/gu, " ")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase();
}

/** How whole headings are compared: `Last Name`, `LASTNAME` and `last_name` are one. */
export function keyOf(heading: string): string {
  return wordsOf(heading).replaceAll(" ", "");
}

const LEARNER = "(?:student|learner|pupil|candidate|stu|std|matric(?:ulation)?|roll|reg(?:istration)?|admission)";

/** Keys of id columns, the surest first. */
const ID_KEYS = [
  new RegExp(`^(?:${LEARNER}s?(?:id(?:entifier|number|no)?|number|num|no|nr|code|ref|key)|id${LEARNER})$`),
  /^(?:sid|sisid|sisuserid|idnumber|idno|idnummer|matrikelnummer|matrikelnr|matricule|matricula|matricola|(?:student|leerling|elev)(?:en)?nummer|orgdefinedid|emplid|upn)$/,
  /^(?:numero|no|n|id|code)(?:d|de|del)?(?:etudiant|eleve|estudiante|alumno)$|^(?:学号|學號|学籍番号)$/,
  /^(?:id|identifier|uid|userid|personid|(?:university|campus|banner|anon|anonymous)id|exam(?:number|no|id))$/,
  /^(?:student)?(?:username|login|loginid|netid|anmeldename|benutzername)$/,
];
const EMAIL_KEY =
  /^(?:student|school)?(?:e?mail(?:address|adresse)?|correo(?:electronico)?|direcciondecorreo\w*|courriel)$/;
const NAME_KEY = new RegExp(
  `^(?:${LEARNER}s?)?(?:(?:first|last|full|given|family|middle|preferred|sur|fore)?names?|first|last)?$` +
    "|^(?:vorname|nachname|nom|prenom|nombre|apellidos?|nome|cognome|naam|namn|navn|alumno|estudiante|eleve|schuler|姓名|氏名)$",
);

/** From 0, the surest; -1 if the key names no id. */
export function idRank(key: string): number {
  return ID_KEYS.findIndex((pattern) => pattern.test(key));
}

export function isEmailKey(key: string): boolean {
  return EMAIL_KEY.test(key);
}

export function isNameKey(key: string): boolean {
  return key !== "" && NAME_KEY.test(key);
}

export function isPersonKey(key: string): boolean {
  return idRank(key) >= 0 || isEmailKey(key) || isNameKey(key);
}

export function isIdHeading(heading: string): boolean {
  return idRank(keyOf(heading)) >= 0;
}

export function isSectionKey(key: string): boolean {
  return /^(?:sections?|sectionname|class|groups?|gruppe|tutorgroup)$/.test(key);
}

const TOTAL_WORD =
  "(?:(?:sub)?totals?|average|avg|mean|sum|overall|gesamt\\w*|endnote|summe|promedio|moyenne|durchschnitt|gemiddelde|totaal|totale)";
const RESULT_WORD =
  "(?:grades?|marks?|scores?|results?|points?|pts|percent(?:age)?|pct|letter|gpa|outcome|rank|position|note|nota" +
  "|final|course|term|semester|year|current|running|cumulative|weighted|calculated|predicted|pass|passed|fail|so far|to date)";
const SUMMED = "(?:(?:of|out of|for) .*|(?:quiz\\w*|tests?|exams?|labs?|homeworks?|hw|assignments?|coursework) )";
const TOTAL = new RegExp(
  [
    `^(?:(?:${TOTAL_WORD}|${RESULT_WORD}) )+$`,
    `(?:^| )${TOTAL_WORD} (?:${RESULT_WORD} )*(?:\\d+ )?$`,
    `^${TOTAL_WORD} ${SUMMED}$`,
  ].join("|"),
);

/** Whether a title names something worked out from other marks. `Final` alone may be the examination, so it does not. */
export function isTotal(title: string): boolean {
  const words = wordsOf(title);
  return words === "" ? title.includes("%") : words !== "final" && TOTAL.test(`${words} `);
}
