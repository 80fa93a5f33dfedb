/** CSV in which text stays text in a spreadsheet. `null` is an empty field. */
import { stringify } from 'csv-stringify/sync';
import { printable } from '../../util/text.js';

export type Row = Record<string, string | number | boolean | null>;

export function renderCsv(rows: Row[]): string {
  return stringify(rows, {
    header: true,
    escape_formulas: true,
    // Spreadsheets drop leading spaces before they look for a formula, and some split on semicolons or tabs.
    quoted_match: /[;\t]/,
    cast: { boolean: String, string: (text) => printable(text).trimStart() },
  });
}
