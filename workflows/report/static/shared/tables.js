// The tables that Python embedded by column, as arrays of rows.

function toRows(columns) {
  const names = Object.keys(columns);
  return (columns[names[0]] ?? []).map((_, row) =>
    Object.fromEntries(names.map((name) => [name, columns[name][row]])),
  );
}

const embedded = JSON.parse(document.getElementById("tables").textContent);

export const tables = Object.fromEntries(
  Object.entries(embedded).map(([name, columns]) => [name, toRows(columns)]),
);

export const indexBy = (rows, column) => new Map(rows.map((row) => [row[column], row]));

export const groupBy = (rows, column) => Map.groupBy(rows, (row) => row[column]);

export const pluck = (rows, column) => rows.map((row) => row[column]);

export const distinct = (values) => [...new Set(values)];

/** Smallest key first. */
export const sortBy = (rows, key) => rows.toSorted((a, b) => key(a) - key(b));

export function median(values) {
  const sorted = sortBy(values, Number);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const unpack = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
