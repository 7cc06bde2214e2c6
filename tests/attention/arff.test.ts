import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../shared/domain/errors.ts";
import { readArff } from "../../shared/studies/arff.ts";

const header = `% A comment
@RELATION 'two bags'
@attribute id string
@attribute bag relational
  @attribute 'days early' REAL % another
  @attribute kind {TMA, 'C M A'}
@end bag
@attribute class {pass,fail}

@data
`;

describe("readArff", () => {
  it("reads bags, empty bags and missing values", () => {
    const arff = readArff(`${header}a,"1.5,TMA\\n?,'C M A'",pass\n'?', "" , fail\nc,?,?\n`);
    expect(arff.relation).toBe("two bags");
    expect(arff.attributes[1].attributes).toEqual([
      { name: "days early", type: "numeric" },
      { name: "kind", type: "nominal", values: ["TMA", "C M A"] },
    ]);
    const bag = [
      [1.5, "TMA"],
      [null, "C M A"],
    ];
    expect(arff.rows).toEqual([
      ["a", bag, "pass"],
      ["?", [], "fail"],
      ["c", null, null],
    ]);
  });

  it("reads a file saved on Windows the same", () => {
    const text = `${header}a,"1,TMA",pass\n`;
    expect(readArff(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(readArff(text));
  });

  it("keeps any quoted text as it was", async () => {
    const property = fc.property(fc.string(), (text) => {
      expect(readArff(`${header}'${text.replace(/['\\]/g, "\\$&")}',?,pass`).rows).toEqual([[text, null, "pass"]]);
    });
    await fc.assert(property, { seed: 1 });
  });

  it.each([
    ["id,class\n1,pass", "starts with @relation"],
    ["@relation r\n@attribute bag relational\n@attribute a real", "ends before @end"],
    ["@relation r\n@attribute a colour\n@data", "Line 2 of the ARFF file declares an attribute of no known type"],
    [`${header}a,"1,TMA"`, "Line 11 of the ARFF file has 2 values in place of 3"],
    [`${header}a,"x,TMA",pass`, "needs a number for days early"],
    [`${header}a,"1,TMA",merit`, "undeclared value for class"],
    [`${header}a,"1,TMA,pass`, "never closed"],
    [`${header}{0 a}`, "sparse"],
  ])("names what is wrong with a bad file (%#)", (text, message) => {
    expect(() => readArff(text)).toThrow(InputError);
    expect(() => readArff(text)).toThrow(message);
  });
});
