import { isPersonKey, isTotal, keyOf, wordsOf } from "../headings.ts";

/**
 * What a heading says of its column. `work` names a kind of assessment, `protected` an attribute that no risk model may
 * see, and `other` anything else that is known not to be a mark.
 */
export type Sense = "person" | "protected" | "other" | "total" | "work" | "unknown";

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;

const WORK = anyOf(`
  quiz(?:zes)? tests? exams? examination mid midterms? finals? homeworks? hw assignments? assessments? essays? labs?
  projects? papers? reports? presentations? coursework classwork tasks? exercises? worksheets? practicals? portfolio participation
  reflection psets? problems? tma cma mock oral viva thesis dissertation capstone discussion klausur aufgabe hausaufgabe
  examen tarea prueba parcial devoir controle prova esame toets tentamen
`);
const NAMES_WORK = new RegExp(`\\b${WORK}\\b`);
const NUMBERS_WORK =
  /^(?!age |sex |id |zip |tel )(?:[a-z]{1,3}|week|unit|term|period|chapter|module|mark|score|grade|nota|note) \d\d?(?: (?:marks?|score|grade))?$/;
const PROTECTED = anyOf(`
  age sex gender dob birth birthday birthdate born ethnicity ethnic race nationality religion disability disabled sen send
  iep eal ell fsm imd deprivation ses income region postcode zip zipcode alter geschlecht edad sexo genero sexe
  leeftijd geslacht eta sesso idade alder wiek vek varsta yas umur usia возраст 年龄 年齡 年齢 العمر
`);
const NAMES_PROTECTED = new RegExp(`\\b${PROTECTED}\\b`);
const IS_PROTECTED = new RegExp(`^(?:student )?${PROTECTED}(?: (?:at|on|in|band|group|code|years)\\b.*)?$`);

/** These say what a column is even after the name of an assessment, as in `Essay feedback`. */
const ABOUT_WORK = anyOf(`
  comments? feedback remarks? notes date time timestamp due deadline submitted late lateness max maximum weight weighting
  id code number no attempts status rank marker group minutes duration room seat section fee year partner name
  email phone count possible
`);
const ENDS_ABOUT_WORK = new RegExp(`\\b(?:${ABOUT_WORK}|out of|max (?:points|marks?|score)|lateness h m s)$`);
/** Counts of work, where more is worse or says nothing of its quality. */
const COUNTS_WORK = /^(?:number|no|count) of |\b(?:missed|missing|absences?)\b|^late /;
const NAMES_OTHER = new RegExp(
  `\\b${anyOf(`
    ${ABOUT_WORK} surname mail mobile tel telephone password pin address city country school campus class cohort years yrs
    level form set stream house team period teacher tutor adviser advisor instructor major programme program department
    course term semester credits? units hours absent tardy tardies failures days clicks logins views visits enrolled
    enrolment enrollment registered withdrawn active parent guardian mother father index row unnamed nr num sn serial gpa
    prior previous target predicted risk fees height assenze faltas ausencias fehltage fehlstunden
  `)}\\b`,
);

export function isProtected(title: string): boolean {
  return IS_PROTECTED.test(wordsOf(title));
}

/** Whether it has a word for a kind of work. `G1` has not, and could as well be a student's id. */
export function namesWork(title: string): boolean {
  return NAMES_WORK.test(wordsOf(title));
}

export function senseOf(title: string): Sense {
  const words = wordsOf(title);
  if (isPersonKey(keyOf(title))) return "person";
  if (isProtected(title)) return "protected";
  if (isTotal(title)) return "total";
  if (words === "" || ENDS_ABOUT_WORK.test(words) || COUNTS_WORK.test(words)) return "other";
  if (NAMES_WORK.test(words) || NUMBERS_WORK.test(words)) return "work";
  if (NAMES_PROTECTED.test(words)) return "protected";
  return NAMES_OTHER.test(words) ? "other" : "unknown";
}

/** The columns of a long table, which has a row for each mark, and those that divide any table into classes. */
export const KEYS = {
  item: /^(?:assessment|assignment|item|gradeitem|task|test|quiz|exam|activity|component|coursework|title|variable)(?:name|title)?$/,
  itemId: /^(?:(?:assessment|assignment|item|task|test|quiz|exam)(?:id|code|no|number)|idassessment)$/,
  score:
    /^(?:raw|student)?(?:score|marks?|grade|points|result|value|percent|percentage|note|nota|punkte)(?:earned|awarded|obtained|achieved)?$/,
  max: /^(?:(?:max|maximum|possible|total|full)(?:points|marks?|score|grade)|max|maximum|outof|possible|(?:points|marks)(?:possible|available))$/,
  weight: /^weight(?:ing)?$/,
  due: /^(?:due|duedate|dueat|datedue|deadline)$/,
  submitted: /^(?:submitted(?:at|on|date)?|datesubmitted|submission(?:date|time)|handedin)$/,
  status: /^(?:submission)?status$/,
  course: /^(?:course|module|subject)(?:code|id|name)?$/,
  term: /^(?:term|semester|presentation)(?:code|id|name)?$/,
};
