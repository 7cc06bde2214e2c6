import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { nameOfFile } from "../../shared/ingest/gradebooks/file-name.ts";
import { read, SAMPLES } from "./helpers.ts";

const sample = (name, options) => read(readFileSync(join(SAMPLES, name)), options, name);
const extra = (name) => JSON.parse(readFileSync(join(SAMPLES, `${name}.extra.json`), "utf8"));

describe("Canvas", () => {
  it("reads split names, decimal commas in a comma file, and the older posting row", async () => {
    const result = await read([
      "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Quiz (11),Peer review (12)",
      ",,,,,,,Muted,Muted",
      '    Points Possible,,,,,,,"18,50","1.200,00"',
      'Ng,Al,7001,0429,al,x9,A,"9,50",N/A',
      "Ng,Bo,7002,0430,bo,x8,A and B,N/A,N/A",
      'Student,Test,7999,,,,A,"18,50",N/A',
    ]);
    expect(result).toMatchObject({
      format: "Canvas",
      maxima: { Quiz: 18.5, "Peer review": 1200 },
      ignoredRows: [2, 3, 6],
    });
    expect(result.marks).toEqual({ "0429": [9.5, "pending"], "0430": ["excused", "pending"] });
    expect(result.gradebook.students[1].section).toBe("A and B");
  });

  it("tells assignments from totals and teachers' columns that look like them", async () => {
    const { gradebook, marks } = await read([
      'Student,ID,Section,Notes (2026),Lab (11),Lab (12),Final Score (13),"=""=SUM (14)""",Reading (15),Labs Current Score (2026),Override Score (2026),Override Grade',
      "    Points Possible,,,,10.00,4.00,20.00,0.00,,(sólo lectura),,",
      '"Ng, Al",7001,A,ring,9.00,B+,18.00,2.00,,87.00,90.00,A',
    ]);
    expect(gradebook.assessments.map(({ id, name, max }) => [id, name, max])).toEqual([
      ["11", "Lab", 10],
      ["12", "Lab (2)", 4],
      ["13", "Final Score", 20],
      ["14", "=SUM", 0],
      ["15", "Reading", null],
    ]);
    expect(marks).toEqual({ 7001: [9, 3.52, 18, 2, null] });
  });

  const withSisIds = (...ids) => [
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11)",
    "    Points Possible,,,,,10.00",
    ...ids.map((id, at) => `Test Student${at < 2 ? ` ${at}` : ""},700${at},${id},u${at},A,9.00`),
  ];

  it("keeps a student with no SIS id, under an id that cannot be another's", async () => {
    const { marks, warnings } = await read(withSisIds("7001", "", "0429"));
    expect(Object.keys(marks)).toEqual(["7001", "id-7001", "0429"]);
    expect(warnings).toEqual([["other-id", 4, "SIS User ID"]]);
  });

  it("uses Canvas's own ids when nobody has a SIS id", async () => {
    const { gradebook, marks } = await read(withSisIds("", "", ""));
    expect([gradebook.idColumn, Object.keys(marks)]).toEqual(["ID", ["7000", "7001"]]);
  });

  it("gives a total as the final mark only when asked", async () => {
    expect((await sample("canvas.csv")).gradebook.students[0].final).toBeNull();
    expect((await sample("canvas.csv", { final: "Final Score" })).gradebook.students[0].final).toBe(81.05);
  });

  it("is not changed by options meant for a plain table", async () => {
    const { gradebook } = await sample("canvas.csv", { marks: ["G1"], max: 20 });
    expect(gradebook).toEqual((await sample("canvas.csv")).gradebook);
  });

  it("is not mistaken for a teacher's table with the same first headings", async () => {
    expect(await read(["Student,ID,Section,Quiz (10)", "Al,0429,A,9"])).toMatchObject({
      format: "Plain table",
      maxima: { Quiz: 10 },
    });
  });
});

describe("Moodle", () => {
  it("gives the export's time and who is suspended", async () => {
    const { gradebook } = await sample("moodle-grades.csv", { final: "Course total" });
    const { suspended, exportedAtEpoch } = extra("moodle-grades");
    expect(gradebook.students.filter(({ inactive }) => inactive).map(({ id }) => id)).toEqual(suspended);
    expect(Date.parse(gradebook.exportedAt)).toBe(exportedAtEpoch * 1000);
    expect(gradebook.students[0].final).toBe(73.5);
  });

  it("reads old files, with no suffixes and so no maxima", async () => {
    const result = await read([
      "First name,Surname,ID number,Institution,Department,Email address,Age,Quiz: Sets,Assignment: Grand total,Oral,Labs total,Course total",
      "Al,Ng,0429,Hull,7,al@example.edu,19,9.00,'-1.50,-,9.00,7.50",
    ]);
    expect(result).toMatchObject({ format: "Moodle", marks: { "0429": [9, -1.5, null] } });
    expect(result.maxima).toEqual({ Sets: null, "Grand total": null, Oral: null });
  });

  it("reads German and English together, separated by colons", async () => {
    const result = await read([
      'Vorname:Nachname:Matrikelnummer:E-Mail-Adresse:gesperrt:"Test: Mengen (Punkte)":"Test: Mengen (Prozentsatz)":"Quiz: Mengen (Real)":"Kurs gesamt (Punkte)":"Zuletzt aus diesem Kurs geladen"',
      'Al:Ng:0429:al@example.edu:Ja:5.33:"71.11 %":3.00:8.33:1793620800',
    ]);
    expect([result.format, result.maxima]).toEqual(["Moodle", { Mengen: 7.5, "Mengen (2)": null }]);
    expect(result.gradebook.students).toMatchObject([{ id: "0429", inactive: true }]);
  });

  it("reads scales and lone displays, and takes the email where there are no ID numbers", async () => {
    const result = await read([
      "First name,Last name,ID number,Email address,Poster (Real),Poster (Percentage),Oral (Percentage),Lab (Letter),Lab (Feedback),Quiz (Real),Quiz (Percentage),Last downloaded from this course",
      'Al,Ng,,al@example.edu,Competent,50.00 %,83.00 %,B,"a \\"fine\\" try, Al",5.00,100.00 %,1.79E+09',
    ]);
    expect(result.maxima).toEqual({ Poster: 100, Oral: 100, Lab: 100, Quiz: 5 });
    expect(result.marks).toEqual({ "al@example.edu": [50, 83, 85, 5] });
    expect(result.gradebook.exportedAt).toBeNull();
  });
});

describe("Blackboard", () => {
  it("reads older headers, other displays, and the username where there is no student id", async () => {
    const result = await read([
      "Last Name,First Name,Username,Student ID,Availability,Quiz [Total Pts: 10] |11,Essay [Total Pts: 50 Percentage] |12,Lab [Total Pts: 20 Letter] |13,Tutor [Total Pts: 0 Text] |14,Total [Total Pts: 80] |15",
      "Ng,Al,al,,No,In Progress(4.00),83.00,A,Inkwell,60",
    ]);
    expect(result).toMatchObject({
      format: "Blackboard",
      maxima: { Quiz: 10, Essay: 50, Lab: 20 },
      marks: { al: ["pending", 41.5, 19] },
    });
    expect(result.gradebook).toMatchObject({ recordsSubmissions: true, students: [{ inactive: true }] });
  });
});

describe("Brightspace", () => {
  it("weighs each item as a share of the course", async () => {
    expect((await sample("brightspace.csv")).gradebook.assessments.map(({ weight }) => weight)).toEqual([
      10, 10, 30, 50,
    ]);
  });

  it("reads symbols, exemptions in either column, and a username alone", async () => {
    const result = await read([
      "Username;Lab Points Grade <Numeric MaxPoints:7,5 Category:Wet labs>;Lab Scheme Symbol;Poster Grade Symbol <Selectbox MaxPoints:20>;Best Calculated Numerator <Calculated>;Labs Subtotal Scheme Symbol;Calculated Final Grade Scheme Symbol;End-of-Line Indicator",
      "#al;0;Exempt;B;4;A;A;#",
      "#bo;6;80 %;;6;A;A;#",
    ]);
    expect(result.maxima).toEqual({ Lab: 7.5, Poster: 20 });
    expect(result.marks).toEqual({ al: ["excused", 17], bo: [6, null] });
  });
});

describe("Gradescope", () => {
  it("dates submissions, and works deadlines out from late work", async () => {
    const { gradebook } = await sample("gradescope.csv");
    expect(gradebook.assessments.map(({ dueDate }) => dueDate)).toEqual(["2026-09-22", null, "2026-10-20", null]);
    for (const { student, assessment, seconds } of extra("gradescope").lateSeconds) {
      const at = gradebook.assessments.findIndex(({ name }) => name === assessment);
      const { submittedDate } = gradebook.students
        .find(({ id }) => id === student)
        .marks.find((mark) => mark.assessment === at);
      const daysLate = (Date.parse(submittedDate) - Date.parse(gradebook.assessments[at].dueDate)) / 86_400_000;
      expect(daysLate).toBe(Math.ceil(seconds / 86_400));
    }
  });

  it("reads one name column, repeated titles, and SIDs as students type them", async () => {
    const lab = "Lab,Lab - Max Points,Lab - Submission Time,Lab - Lateness (H:M:S)";
    const result = await read([
      `Name,SID,Email,${lab},${lab}`,
      "Al Ng,a0429,al@example.edu,9.0,10.0,,00:00:00,,5.0,2026-10-06 22:19:46 -0700,00:00:00",
      "Bo Ng,,bo@example.edu,,10.0,,00:00:00,4.0,5.0,,00:00:00",
    ]);
    expect(result.maxima).toEqual({ Lab: 10, "Lab (2)": 5 });
    expect(result.marks).toEqual({ A0429: [9, "pending"], "bo@example.edu": [null, 4] });
  });
});

describe("Google Classroom", () => {
  it.each([
    ["Last Name,First Name,Email Address,Overall Grade,Quiz", "Date,,,,22-Sep-26", "Points,,,,10"],
    ["Apellido,Nombre,Dirección de correo electrónico,Promedio,Quiz", "Fecha,,,,22 sept 2026", "Puntos,,,,10"],
    ["Nazwisko,Imię,Adres,Ocena ogólna,Quiz", "Data,,,,22.09.2026", "Punkty,,,,10"],
  ])("reads %s", async (...header) => {
    const result = await read([...header, "Ng,Al,al@example.edu,90%,9"]);
    expect([result.format, result.marks]).toEqual(["Google Classroom", { "al@example.edu": [9] }]);
    expect(result.gradebook.assessments).toMatchObject([{ max: 10, dueDate: "2026-09-22" }]);
  });
});

it.each([
  ["fall/2026-11-02T1148_Grades-BIO101.csv", "BIO101", "2026-11-02T11:48:00.000Z"],
  ["2026-11-09T0905_Grades-BIO101 (1).csv", "BIO101", "2026-11-09T09:05:00.000Z"],
  ["02_Nov_11_48_Grades-BIO101.csv", "BIO101", null],
  ["BIO 101 Grades-20261102_1200-comma_separated.csv", "BIO 101", "2026-11-02T12:00:00.000Z"],
  ["BIO101 Bewertungen.xlsx", "BIO101", null],
  ["BIO-101_GradesExport_2026-11-02-12-30.csv", "BIO-101", "2026-11-02T12:30:00.000Z"],
  ["gc_BIO101.F26_fullgc_2026-11-02-12-30-05.xls", "BIO101.F26", "2026-11-02T12:30:05.000Z"],
  ["BIO_101_grades - Copy.CSV", "BIO_101", null],
  ["maths week 3 (2026-11-02).csv", "maths", "2026-11-02T00:00:00.000Z"],
  ["Upgrades and Benchmarks 20261399.csv", "Upgrades and Benchmarks 20261399", null],
  ["grades(2).csv", "grades", null],
])("the file %s is the course %s", (name, course, exportedAt) => {
  expect(nameOfFile(name)).toEqual({ course, exportedAt });
});
