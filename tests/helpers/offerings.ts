export const assessment = (id, rest = {}) => ({
  id,
  name: id,
  kind: "assignment",
  weight: 10,
  max: 100,
  dueDay: 20,
  ...rest,
});

export const mark = (index, score, submittedDay, rest = {}) => ({
  assessment: index,
  status: score === null ? "pending" : "scored",
  score,
  submittedDay,
  banked: false,
  ...rest,
});

export const enrolment = (studentId, rest = {}) => ({
  studentId,
  registeredDay: -30,
  leftDay: null,
  outcome: null,
  finalMark: null,
  previousAttempts: 0,
  credits: 60,
  education: 2,
  attributes: { gender: null, age: null, disability: null, deprivation: null, region: null },
  marks: [],
  activity: null,
  ...rest,
});

export const offering = (rest = {}) => ({
  course: "ZZZ",
  term: { name: "2020J", start: "2020-10-01" },
  lengthDays: 240,
  state: "finished",
  asOfDay: null,
  assessments: [],
  enrolments: [],
  ...rest,
});
