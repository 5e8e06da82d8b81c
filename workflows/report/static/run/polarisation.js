// The parties' medians over time, and the gap between two of them.

import { menu } from "shared/dom.js";
import { showFigure } from "shared/figures.js";
import { count, decimal, signed } from "shared/format.js";
import {
  GREY,
  INK,
  axisTitle,
  hoverLabel,
  leftRightAxis,
  legendEntry,
  plain,
} from "shared/marks.js";
import { byParty, partyName, styleOf } from "shared/parties.js";
import { groupBy, indexBy, pluck, sortBy, tables } from "shared/tables.js";
import { termName, terms } from "run/legislature.js";
import { bodies, termAxis, termsOf } from "run/sittings.js";

const HEIGHT = 360;
const MOST_BANDS = 5; // more would hide each other
const MARKER_SIZE = terms.length > 30 ? 2 : 7;
const DASHES = ["solid", "dot", "dash", "dashdot"];

const place = (row) => terms.indexOf(row.term);
const positions = groupBy(sortBy(tables.positions, place), "body");

/** A party's median in each of the rows' terms. */
export function medianLine(party, rows, line = {}) {
  const { colour, marker } = styleOf(party);
  const hover = (row) =>
    hoverLabel(
      `${partyName(party)}, ${termName(row.term)}`,
      `Median ${signed(row.median)} of ${count(row.size)} members`,
    );
  return {
    ...legendEntry(party),
    mode: "lines+markers",
    x: rows.map(place),
    y: pluck(rows, "median"),
    line: { color: colour, width: 2.5, ...line },
    marker: { symbol: marker, size: MARKER_SIZE },
    hovertext: rows.map(hover),
    hoverinfo: "text",
  };
}

export const positionsIn = (body) => positions.get(body) ?? [];

const band = (party, rows) => ({
  ...legendEntry(party),
  mode: "none",
  x: [...rows, ...rows.toReversed()].map(place),
  y: [...pluck(rows, "low"), ...pluck(rows, "high").toReversed()],
  fill: "toself",
  fillcolor: styleOf(party).colour,
  opacity: 0.14,
  hoverinfo: "skip",
  showlegend: false,
});

function medians(body) {
  const parties = byParty(positionsIn(body));
  const bands = parties.length <= MOST_BANDS ? parties.map((each) => band(...each)) : [];
  return {
    title: `${body}: the median member, by party`,
    height: HEIGHT,
    build: (width) => ({
      traces: [...bands, ...parties.map((each) => medianLine(...each))],
      layout: { xaxis: termAxis(termsOf(body), width), yaxis: leftRightAxis() },
    }),
  };
}

function gapLine(body, one, other, number) {
  const parties = groupBy(positionsIn(body), "party");
  const theirs = indexBy(parties.get(other) ?? [], "term");
  const rows = (parties.get(one) ?? []).filter((row) => theirs.has(row.term));
  const gaps = rows.map((row) => Math.abs(row.median - theirs.get(row.term).median));
  return {
    name: plain(body),
    mode: "lines+markers",
    x: rows.map(place),
    y: gaps,
    line: { color: number % 2 ? GREY : INK, width: 2, dash: DASHES[number % DASHES.length] },
    marker: { size: MARKER_SIZE },
    hovertext: rows.map((row, at) =>
      hoverLabel(`${body}, ${termName(row.term)}`, decimal(gaps[at])),
    ),
    hoverinfo: "text",
  };
}

const gaps = (one, other) => ({
  title: `The gap between the medians of ${one} and ${other}`,
  height: HEIGHT,
  build: (width) => ({
    traces: bodies.map((body, number) => gapLine(body, one, other, number)),
    layout: {
      xaxis: termAxis(terms, width),
      yaxis: { ...axisTitle("Gap"), rangemode: "tozero" },
      showlegend: true,
    },
  }),
});

export function startPolarisation(controls) {
  const parties = byParty(tables.positions)
    .map(([party]) => party)
    .filter(Boolean);
  const [body, one, other] = ["Chamber", "Gap between", "and"].map((label) =>
    menu(controls, label, show),
  );
  body.offer(bodies);
  one.offer(parties.length > 2 ? parties : parties.slice(0, 1));

  function show() {
    other.offer(parties.filter((party) => party !== one.value));
    showFigure("medians-figure", medians(body.value));
    showFigure("gap-figure", other.value && gaps(one.value, other.value));
  }
  show();
}
