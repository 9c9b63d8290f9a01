// The logic that exists in both languages. tests/app/test_both_languages.py runs the same tables in Python.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { csvCell } from "../../assets/js/plot/csv.js";
import { figuresIn } from "../../assets/js/transport/offline-embed.js";
import { OfflineSettings } from "../../assets/js/transport/offline-settings.js";

const readCases = (name) => JSON.parse(readFileSync(new URL(`../cases/${name}.json`, import.meta.url), "utf8"));
const links = readCases("links");

function opened(query) {
  const settings = new OfflineSettings(links.file);
  settings.change("reopen", query);
  return settings;
}

test("CSV cells", () => {
  for (const [value, cell] of readCases("csv-cells")) {
    // The page quotes all text, and Python only text that needs it. A CSV reader gives the same for both.
    const needsQuotes = typeof value === "string" && !cell.startsWith('"');
    assert.equal(csvCell(value), needsQuotes ? `"${cell}"` : cell);
  }
  assert.equal(csvCell(Number.NaN), "");
});

for (const { query, values = {}, pauses = {} } of links.cases) {
  test(`the link ?${query}`, () => {
    const expected = {
      values: { ...links.file.values, ...values },
      pauses: links.file.pauses.map((pause, index) => pauses[index + 1] ?? pause),
    };
    const settings = opened(query);
    assert.deepEqual(settings.current, expected);
    assert.deepEqual(opened(settings.query("") ?? "").current, expected, "its own link must open the same");
  });
}

test("figures by name and by number", () => {
  for (const [text, numbers] of links.figures) assert.deepEqual(figuresIn(text, links.numbers), numbers);
});
