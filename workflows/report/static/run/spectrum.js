// The chamber from left to right.

import { element } from "shared/dom.js";
import { showFigure } from "shared/figures.js";
import { clip, count } from "shared/format.js";
import {
  hoverLabel,
  isNarrow,
  label,
  leftRightAxis,
  legendEntry,
  partyMarkers,
  plain,
  rowAxis,
  strokes,
} from "shared/marks.js";
import { byParty, styleOf } from "shared/parties.js";
import { sortBy } from "shared/tables.js";
import { describePoint, fullName, openMember } from "run/legislature.js";
import { sittingPicker } from "run/sittings.js";

const ALWAYS_NAMED = 45;
const MOST_NAMED = 2000;
const ROW_HEIGHT = 15;
const HEIGHT = 500;

/** Names at even steps through the ranking, each on the side where there is room. */
function landmarks(ranked, width) {
  const steps = isNarrow(width) ? 7 : 13;
  const middle = (ranked[0].ideal_point + ranked.at(-1).ideal_point) / 2;
  return Array.from({ length: steps + 1 }, (_, step) => {
    const row = ranked[Math.round((step * (ranked.length - 1)) / steps)];
    const side = row.ideal_point < middle ? 1 : -1;
    return label(row.ideal_point, row.rank, clip(isNarrow(width) ? row.name : fullName(row), 44), {
      showarrow: true,
      arrowhead: 0,
      arrowwidth: 0.7,
      arrowcolor: "#59636e",
      ax: side * (isNarrow(width) ? 36 : 90),
      ay: side * 12, // the ranking only rises, so it never crosses a label above left or below right
      bgcolor: "rgba(255, 255, 255, 0.75)",
      xanchor: side > 0 ? "left" : "right",
    });
  });
}

function build(ranked, named, width) {
  const intervals = byParty(ranked).map(([party, rows]) =>
    strokes(
      rows.map((row) => [
        [row.low, row.rank],
        [row.high, row.rank],
      ]),
      { color: styleOf(party).colour, width: named ? 1.5 : 1 },
      { ...legendEntry(party), opacity: ranked.length < 150 ? 0.55 : 0.35 },
    ),
  );
  const points = partyMarkers(ranked, {
    x: (row) => row.ideal_point,
    y: (row) => row.rank,
    hover: (row) =>
      hoverLabel(
        fullName(row),
        describePoint(row),
        `${count(row.rank + 1)} of ${count(ranked.length)} from the left`,
      ),
    hollow: (row) => row.few_votes,
    size: named || ranked.length < 150 ? 7 : 4.5,
  });
  const names = ranked.map((row) =>
    plain(isNarrow(width) ? clip(row.name, 18) : clip(fullName(row), 40)),
  );
  const margin = 0.06 * ranked.length;
  return {
    traces: [...intervals, ...points],
    layout: {
      xaxis: leftRightAxis(),
      yaxis: named
        ? { ...rowAxis(names), showgrid: true }
        : { visible: false, range: [-margin, ranked.length + margin] },
      annotations: named ? [] : landmarks(ranked, width),
    },
  };
}

export function startSpectrum(controls) {
  const chosen = sittingPicker(controls, show, { allTerms: "last" });
  const nameAll = element("input", { type: "checkbox", onchange: show });
  const option = controls.appendChild(element("label", {}, nameAll, "Name every member"));

  function show() {
    const { name, seated } = chosen();
    const ranked = sortBy(seated, (row) => row.ideal_point).map((row, rank) => ({ ...row, rank }));
    option.hidden = ranked.length <= ALWAYS_NAMED || ranked.length > MOST_NAMED;
    const named = option.hidden ? ranked.length <= ALWAYS_NAMED : nameAll.checked;
    showFigure("spectrum-figure", {
      title: `${name}: ${count(ranked.length)} members from left to right`,
      height: named ? 110 + ROW_HEIGHT * ranked.length : HEIGHT,
      build: (width) => build(ranked, named, width),
      pick: openMember,
    });
  }
  show();
}
