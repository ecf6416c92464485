// The result of the Link mode as a CSV file, in the columns of `kikiwake link --csv`.
import { call } from "./client.js";
import { choiceOf, NO_MATCH } from "./link-decisions.js";

// Excel reads CSV as UTF-8 only after this mark.
const BYTE_ORDER_MARK = "\ufeff";
// At three bytes each, these stay under the limit of a request.
const CHARACTERS_IN_A_PART = 1_000_000;

const cellsOf = (entry, columns) => [entry?.word, entry?.reading, ...columns.map((name) => entry?.fields[name])];
const rounded = (match) => match && Number(match.similarity.toFixed(4));

function lineOf(row, result) {
  const choice = choiceOf(row);
  const match = choice === NO_MATCH ? undefined : (choice ?? row.candidates[0]);
  const status = choice ? `confirmed ${match ? "match" : "no match"}` : row.status;
  const rank = match && row.candidates.indexOf(match) + 1;
  const rival = choice ? null : row.runner_up;
  const sides = [...cellsOf(row.first, result.first_columns), ...cellsOf(match?.second, result.second_columns)];
  return [status, row.doubt, rank, rounded(match), ...sides, rival?.second.word, rounded(rival)].map((cell) => String(cell ?? ""));
}

// The server writes the cells, since it knows which of them a spreadsheet would run.
export async function asCsv(result, waiting) {
  const parts = [[result.csv_columns]];
  let size = 0;
  for (const row of result.rows) {
    const line = lineOf(row, result);
    const { length } = JSON.stringify(line);
    size += length;
    if (size > CHARACTERS_IN_A_PART) {
      parts.push([]);
      size = length;
    }
    parts.at(-1).push(line);
  }
  const written = [BYTE_ORDER_MARK];
  for (const rows of parts) written.push(await call("csv", { json: { rows }, asBlob: true, ...waiting }));
  return new Blob(written);
}
