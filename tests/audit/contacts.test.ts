import { expect, test } from "vitest";
import { contactList } from "../../shared/audit/contacts.ts";

const offering = (course, risks, numbered = false) => ({
  numbered,
  scores: Object.entries(risks).map(([student_id, risk]) => ({
    student_id,
    course,
    risk: risk ?? 0.99,
    band: risk === null ? "unknown" : "high",
    calibrated: true,
  })),
});
const names = ({ items }) =>
  items.map(({ student_id, scores }) => [student_id, ...scores.map(({ course }) => course)].join(" "));

test("a student takes one place, by their worst course, and nobody is listed on no evidence", () => {
  const offerings = [
    offering("BIO", { a: 0.6, b: 0.8, c: null, d: null, e: 0.1 }),
    offering("LAW", { a: 0.9, c: 0.5 }),
  ];

  const list = contactList(offerings, 3);

  expect(names(list)).toEqual(["a LAW BIO", "b BIO", "c LAW"]);
  expect(list).toMatchObject({ students: 4, unknown: 1, expected_in_all: expect.closeTo(2.3) });
  expect(list.likely_at_risk).toEqual({ expected: expect.closeTo(2.2), low: 1, high: 3 });
});

test("equal row numbers in two offerings are two people", () => {
  expect(names(contactList([offering("BIO", { 1: 0.6 }, true), offering("LAW", { 1: 0.7 }, true)], 5))).toEqual([
    "1 LAW",
    "1 BIO",
  ]);
});

test("with equal risks the range is the binomial's", () => {
  const risks = Object.fromEntries(Array.from({ length: 100 }, (_, student) => [student, 0.5]));

  expect(contactList([offering("BIO", risks)], 100).likely_at_risk).toEqual({ expected: 50, low: 40, high: 60 });
  expect(contactList([], 50).likely_at_risk).toEqual({ expected: 0, low: 0, high: 0 });
});
