// A figure's numbers as CSV. An offline file has no Python, so this repeats app/drawing/numbers.py.
// tests/cases/csv-cells.json holds both to the same cells.

import { columnsOf } from "./columns.js";

/** @import { FigureView } from "./figure.js" */

const LOOKS_LIKE_A_FORMULA = /^(?!-\d+(\.\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r])/;

/**
 * One cell. Text is always quoted, an unknown number is left empty, and no text can run as a formula.
 * @param {string | number | null | undefined} value
 */
export function csvCell(value) {
  if (typeof value !== "string") return Number.isNaN(value) ? "" : String(value ?? "");
  const text = LOOKS_LIKE_A_FORMULA.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

/**
 * The name and the value of the column that tells the copies of a figure apart.
 * @param {string} setting Such as "rho=2".
 * @returns {[string, string | number]}
 */
function comparedColumn(setting) {
  const [key, text] = setting.split(/=(.*)/s);
  return [`each_${key}`, key !== "word" && /^\d/.test(text) ? Number(text) : text];
}

/**
 * Each series that the figure draws. A source's tags name the columns that are numbers to show, and not geometry.
 * @param {FigureView} figure
 * @returns {{ title: string, columns: Record<string, any>, shown: string[] }[]}
 */
function seriesOf(figure) {
  const series = [...figure.sources.values()].map((source) => {
    const original = figure.sources.get(source.name?.replace(/^ghost /, "")) ?? source;
    const [title, setting] = (source.name ?? "data").split(/\|(.*)/s);
    const columns = columnsOf(source);
    if (!setting || !original.tags.length) return { title, columns, shown: original.tags };
    const [name, value] = comparedColumn(setting);
    const values = Array.from(columns[original.tags[0]] ?? [], () => value);
    return { title, columns: { ...columns, [name]: values }, shown: [name, ...original.tags] };
  });
  const { table } = figure.texts;
  return table ? [...series, { title: "table", columns: table, shown: Object.keys(table) }] : series;
}

/**
 * @param {FigureView} figure
 * @param {boolean} invented Whether to add a column that says so.
 */
export function csvOf(figure, invented) {
  const series = seriesOf(figure);
  const names = [...new Set(series.flatMap(({ shown }) => shown))];
  const rows = [["series", ...names, ...(invented ? ["source"] : [])]];
  for (const { title, columns, shown } of series) {
    for (let index = 0; index < (columns[shown[0]]?.length ?? 0); index++) {
      const cells = names.map((name) => (shown.includes(name) ? columns[name]?.[index] : undefined));
      rows.push([title, ...cells, ...(invented ? ["invented"] : [])]);
    }
  }
  const byteOrderMark = "\ufeff";
  return byteOrderMark + rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
}
