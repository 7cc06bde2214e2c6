import { hash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { startServer } from "../../cli/runtime/server.ts";
import { buildConsole } from "../../scripts/build-console.ts";
import { workbook } from "../gradebooks/workbook.ts";
import { browserPath, launchBrowser, openTab, seriousFaults, settled } from "../helpers/browser.ts";
import { parseCsv } from "../helpers/csv.ts";
import { canvas, canvasName, classOf, folderOf } from "../helpers/gradebooks.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";

const CANVAS = join(import.meta.dirname, "../fixtures/exports/canvas.csv");
const PATIENCE = { timeout: 60_000 };

function fileWith(name, text) {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}

describe.skipIf(!browserPath)("the console", async () => {
  const site = scratch();
  const { folder, platform } = openPipeline();
  const [browser, server] = browserPath
    ? await Promise.all([launchBrowser(), startServer(platform, 0, site), buildConsole(site)])
    : [];
  afterAll(() => Promise.all([browser?.close(), server?.[Symbol.asyncDispose]()]));

  let institutions = 0;
  /** The tests share one server, and each has an institution of its own on it. */
  const newInstitution = () => openPipeline({ folder, institution: `test-${institutions++}` });

  /** A signed-in tab. */
  async function visit(pipeline = newInstitution(), { role = "admin", ...options } = {}) {
    const page = await openTab(browser, [server.url], options);
    page.setDefaultTimeout(PATIENCE.timeout);
    await page.goto(`${server.url}/#key=${await pipeline.key(role)}`);
    await settled(page);
    const open = async (name) => {
      await page.getByRole("link", { name, exact: true }).first().click();
      await settled(page);
    };
    const upload = async (path, label = "Drop files") => {
      await open("Upload");
      await page.getByLabel(label).setInputFiles(path);
    };
    return { page, pipeline, open, upload, url: server.url };
  }

  const sees = (page, text) => expect.poll(() => page.locator("body").innerText(), PATIENCE).toMatch(text);

  async function runWeeks() {
    const pipeline = newInstitution();
    await pipeline.run(await syntheticExport({ day: 56 }));
    await pipeline.run(await syntheticExport({ pastTerms: 0 }));
    return pipeline;
  }
  let weeks = null;
  const withWeeks = () => (weeks ??= runWeeks());

  const week = (date, size, marked = 2) => ({ [canvasName(date, "art")]: canvas(classOf(size, marked)) });

  it("goes from empty, through an upload, to a ranked list, a student and a follow-up", async () => {
    const { page, pipeline, open, upload } = await visit();
    expect(page.url()).not.toContain("key=");
    await sees(page, "No course is being scored yet");

    await upload(CANVAS);
    await sees(page, /done[\s\S]+canvas\.csv\s+Canvas/);
    await open("canvas");
    await sees(page, "Starter model.");
    const scores = await pipeline.scores();
    expect(await page.getByRole("table", { name: "Ranked students" }).getByRole("link").allInnerTexts()).toEqual(
      scores.map((score) => score.student_id),
    );

    const [{ student_id, reasons }] = scores;
    await open(student_id);
    await sees(page, reasons[0]);
    await page.getByLabel("What if Quiz 1 were").fill("10");
    await page.getByRole("button", { name: "Try these marks" }).click();
    await sees(page, /Students with those marks are put at[\s\S]+association/);

    await page.getByLabel("What happened").selectOption("Referred");
    await page.getByRole("textbox", { name: "Note" }).fill("To the writing centre");
    await page.getByRole("button", { name: "Add to the log" }).click();
    await sees(page, /Log\s+Referred\s+To the writing centre/);
    expect(await (await pipeline.client()).followUps()).toMatchObject([{ student_id, kind: "referred" }]);
    await open("Overview");
    await sees(page, "Referred today");
  });

  it("says what to change in a rejected file, and reads it again with a corrected mapping", async () => {
    const { page, pipeline, upload } = await visit();
    const rows = [1, 2, 3, 4].map((at) => `1.2345${at}E+16,badge-${at},${10 + at},${12 + at}`);
    await upload(fileWith("art.csv", ["Student ID,Badge,Test 1,Test 2", ...rows].join("\n")));
    await sees(page, /refused[\s\S]+Change this:[\s\S]+art\.csv, row 2, column Student ID/);
    expect(await pipeline.scores()).toEqual([]);
    expect(await seriousFaults(page)).toEqual([]);

    await page.getByLabel("Id column").fill("Badge");
    await page.getByLabel("Mark columns").fill("Test 1, Test 2");
    await page.getByRole("button", { name: "Read again" }).click();

    await sees(page, /How it was read[\s\S]+done[\s\S]+Offerings/);
    expect((await pipeline.scores()).map((score) => score.student_id).sort()).toEqual([
      "badge-1",
      "badge-2",
      "badge-3",
      "badge-4",
    ]);
  });

  it("takes a folder as the command line does, applies a held file, and keeps it if a correction is refused", async () => {
    const pipeline = newInstitution();
    await pipeline.run(folderOf(week("2026-10-05", 10)));
    const { page, upload } = await visit(pipeline);

    await upload(folderOf(week("2026-10-12", 7), join(scratch(), "From Monday")), "Choose a folder");
    await sees(page, /held[\s\S]+lacks 3 of the 10 students/);
    expect(await page.locator("main").innerText()).not.toContain("earlymark confirm");
    await page.getByRole("button", { name: "It is right" }).click();
    await sees(page, /Undo this upload\s+done/);
    await page.getByText("Correct how it was read").click();
    await page.locator("[name=term]").fill("Term A");
    await page.getByRole("button", { name: "Read again" }).click();

    await sees(page, /refused[\s\S]+Change this:/);
    await pipeline.drain();
    expect((await pipeline.scores()).map(({ term }) => term)).toEqual(Array(7).fill("current"));
  });

  it("shows neither a leaver's score, an undone upload's nor an open tab's as current", async () => {
    const pipeline = newInstitution();
    await pipeline.run(folderOf(week("2026-10-05", 10, 1)));
    await pipeline.run(folderOf(week("2026-10-12", 9, 2)));
    const { id } = await pipeline.run(folderOf(week("2026-10-19", 9, 4)));
    await (await pipeline.client()).retract(id);
    await pipeline.drain();
    const { page, open } = await visit(pipeline);
    async function find(student) {
      await open("Overview");
      await page.getByLabel("Student id").fill(student);
      await page.keyboard.press("Enter");
    }

    await find("s9");
    await sees(page, /No longer scored\s+They have left/);
    await find("s0");
    await sees(page, /rests on 2 pieces of work/);
    expect(await page.locator(".chart").getAttribute("aria-label")).toMatch(/^art on 5 Oct[^.]+\. art on 12 Oct[^.]+$/);
    await pipeline.run(folderOf(week("2026-10-26", 9, 3)));
    await page.clock.setSystemTime(Date.now() + 3_600_000);
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await sees(page, /rests on 3 pieces of work/);
    await find("nobody");
    await sees(page, /No score has been served[\s\S]+Erase this student/);
  });

  it("shows that it is loading, then an error that can be retried, and asks a wrong key to sign in", async () => {
    const { page, url } = await visit(undefined, { role: "reader" });
    expect(await page.getByRole("link", { name: /Upload/ }).count()).toBe(0);
    const held = Promise.withResolvers();
    await page.route("**/v1/offerings?*", (route) => held.promise.then(() => route.abort()), { times: 1 });

    await page.reload();
    await sees(page, "Loading…");
    held.resolve();
    await sees(page, /That did not work[\s\S]+cannot be reached/);
    expect(await seriousFaults(page)).toEqual([]);
    await page.getByRole("button", { name: "Try again" }).click();
    await sees(page, "No course is being scored yet");

    await page.goto(`${url}/#key=em_wrong`);
    await sees(page, /Sign in[\s\S]+wrong, or has ended/);
    expect(await seriousFaults(page)).toEqual([]);
  });

  it("has no serious accessibility fault, and no sideways scroll, on a desktop or a phone", async () => {
    const { page, open } = await visit(await withWeeks());
    async function check(name) {
      expect(await page.getByRole("alert").allInnerTexts(), name).toEqual([]);
      for (const width of [360, 1280]) {
        await page.setViewportSize({ width, height: 800 });
        await expect
          .poll(() => page.evaluate(() => document.documentElement.scrollWidth), { message: name, ...PATIENCE })
          .toBeLessThanOrEqual(width);
        expect(await seriousFaults(page), `${name} at ${width}`).toEqual([]);
      }
    }

    await check("Overview");
    await open(await page.locator("tbody a").first().innerText());
    await check("A student");
    await open("Overview");
    for (const link of ["Synthetic Maths", "Full report", "Upload", "Models", "Card and fairness", "Reports", "API"]) {
      await open(link);
      await check(link);
    }
  });

  it("works by keyboard alone: to a student, a follow-up, a pin and a study", async () => {
    const { page, pipeline } = await visit(await withWeeks());
    async function press(name) {
      const focused = () => page.evaluate(() => document.querySelector(":is(a, button):focus")?.textContent ?? "");
      for (let tabs = 0; !name.test(await focused()); tabs++) {
        expect(tabs, `tabs to reach ${name}`).toBeLessThan(150);
        await page.keyboard.press("Tab");
      }
      await page.keyboard.press("Enter");
      await settled(page);
    }

    await press(/^SYN-/);
    await expect.poll(() => page.evaluate(() => document.activeElement.outerHTML)).toMatch(/^<h1.*Student SYN-/);
    await press(/^Add to the log$/);
    await sees(page, /Log\s+Contacted/);
    await press(/^Models$/);
    await press(/^Pin$/);
    await sees(page, "serving now, pinned");
    await press(/^Reports$/);
    await page.getByRole("combobox", { name: "Study" }).selectOption("first-unit");
    await press(/^Start$/);
    await page.getByRole("link", { name: "first-unit" }).click();
    const report = (await (await pipeline.client()).reports()).find(({ study }) => study === "first-unit");
    await expect
      .poll(() => page.frameLocator("iframe").locator("body").innerText(), PATIENCE)
      .toContain(report.finding.slice(0, 40));
  });

  it("keeps names from a roster in the browser, and hostile names as text, also in its CSV", async () => {
    const pipeline = newInstitution();
    const [course, id, name] = ['=<b>"A/../B"', "<img src=x>/../'1", "=<i>Ada</i>"];
    const rows = [`${id},1,2`, ...[2, 3, 4, 5].map((at) => `s${at},${14 + at},${13 + at}`)];
    await pipeline.run(fileWith("marks.csv", ["id,<u>Test 1</u>,Test 2", ...rows].join("\n")), { course, max: 20 });
    await pipeline.run(fileWith("rows.csv", "Essay,Quiz\n50,60\n70,80\n20,30\n"), { max: 100 });
    const { page, open } = await visit(pipeline);
    const sent = [];
    page.on("request", (request) => sent.push(decodeURIComponent(request.url()) + request.postData()));

    await page
      .getByLabel("Show names")
      .setInputFiles(
        fileWith(
          "roster.csv",
          Buffer.from(`Student list;\n;\nStudent ID;Name\n${id};${name}\n1;Zoë Müller\n`, "latin1"),
        ),
      );
    await sees(page, "Hide 2 names");
    expect(await page.locator("main").innerText()).toMatch(/^(?![\s\S]*Zoë)[\s\S]*Row 1/);
    await open(course);
    await page.getByLabel("Search").fill("ada");
    await sees(page, "1 student");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Download CSV" }).click(),
    ]);
    await open(name);
    await sees(page, "<u>Test 1</u>");

    expect(await page.locator("main").locator("b, i, u, img").count()).toBe(0);
    expect(parseCsv(readFileSync(await download.path(), "utf8"))).toMatchObject([
      { name: `'${name}`, course: `'${course}`, student_id: id },
    ]);
    expect(sent.join()).not.toContain("Ada");

    await page.getByRole("button", { name: "Hide" }).click();
    const many = Array.from({ length: 6000 }, (_, at) => [`s${at}`, `Person ${at}`]);
    await page
      .getByLabel("Show names")
      .setInputFiles(fileWith("all.xlsx", workbook({ All: [["ID", "Name"], ...many] })));
    await sees(page, "Hide 6,000 names");
  });

  it("erases a student once their id is typed", async () => {
    const { page, pipeline, open } = await visit(await withWeeks());
    const student = await page.locator("tbody a").first().innerText();
    await open(student);
    await page.getByText("Erase this student").click();
    await page.getByLabel("Type their id").fill(student);
    await page.getByRole("button", { name: "Erase for good" }).click();

    await sees(page, "has been erased");
    expect(JSON.stringify(await pipeline.scores())).not.toContain(student);
  });

  it("signs in by the code flow with PKCE where it is deployed, and renews a token that has expired", async () => {
    const { page, pipeline, url } = await visit();
    const auth = {
      authorizeUrl: `${url}/authorize`,
      tokenUrl: `${url}/token`,
      logoutUrl: `${url}/logout`,
      clientId: "console",
      scope: "openid",
    };
    const [asked, token] = [{}, await pipeline.key("reader")];
    await page.route("**/config.json", (route) => route.fulfill({ json: { apiUrl: url, auth } }));
    await page.route("**/authorize?*", (route) => {
      Object.assign(asked, Object.fromEntries(new URL(route.request().url()).searchParams));
      return route.fulfill({
        status: 302,
        headers: { location: `${asked.redirect_uri}?code=granted&state=${asked.state}` },
      });
    });
    await page.route("**/token", (route) => {
      const { code, code_verifier, refresh_token } = route.request().postDataJSON();
      if (refresh_token === "lasting") return route.fulfill({ json: { access_token: token } });
      const isProven = code === "granted" && hash("sha256", code_verifier, "base64url") === asked.code_challenge;
      return route.fulfill(
        isProven ? { json: { access_token: "expired", refresh_token: "lasting" } } : { status: 400 },
      );
    });

    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("button", { name: "Sign in" }).click();

    await sees(page, "Who needs help this week");
    expect([asked.code_challenge_method, page.url()]).toEqual(["S256", `${url}/`]);
  });
});
