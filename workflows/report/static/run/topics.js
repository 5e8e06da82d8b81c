// Topics: their words and bills, and where the parties stand on each.

import { element, fill, note } from "shared/dom.js";
import { showFigure } from "shared/figures.js";
import { line, percent, signed } from "shared/format.js";
import {
  hoverLabel,
  isNarrow,
  jitter,
  leftRightAxis,
  legendEntry,
  partyMarkers,
  plain,
  rowAxis,
  wrapped,
} from "shared/marks.js";
import { byParty, partyName, styleOf } from "shared/parties.js";
import { indexBy, median, pluck, sortBy, tables } from "shared/tables.js";
import { fullName, openMember, recorded, rollcallLink, topicPoints } from "run/legislature.js";
import { sittingPicker } from "run/sittings.js";

const SMALLEST_PARTY = 3;
const ROW_HEIGHT = 46;

/** At most two lines, so on a narrow screen only two words. */
export const topicLabel = ({ label }, width) =>
  isNarrow(width) ? label.split(", ").slice(0, 2).map(plain).join("<br>") : wrapped(label, 36);

/** Each party's median of `value(seat)`, as `party` and `x`. */
export const partyMedians = (seated, value) =>
  byParty(seated)
    .filter(([, rows]) => rows.length >= SMALLEST_PARTY)
    .map(([party, rows]) => ({ party, x: median(rows.map(value)) }));

/** Short upright bars for medians, which each have a `y` too. */
export const medianBars = (medians, size, more) =>
  byParty(medians).map(([party, rows]) => ({
    ...legendEntry(party),
    mode: "markers",
    x: pluck(rows, "x"),
    y: pluck(rows, "y"),
    marker: { symbol: "line-ns", size, line: { color: styleOf(party).colour, width: 3 } },
    hovertext: rows.map((row) => hoverLabel(partyName(party), `Median ${signed(row.x)}`)),
    hoverinfo: "text",
    ...more,
  }));

function build(seated, width) {
  const placed = seated.filter((seat) => topicPoints.has(seat.member));
  const topics = tables.topics.map((topic, column) => {
    const point = (seat) => topicPoints.get(seat.member).points[column];
    const medians = partyMedians(placed, point);
    const gap = Math.max(...pluck(medians, "x")) - Math.min(...pluck(medians, "x"));
    return { ...topic, point, medians, gap };
  });
  const ranked = sortBy(topics, (topic) => -topic.gap);
  const dots = ranked.flatMap((topic, row) => placed.map((seat) => ({ ...seat, topic, row })));
  const members = partyMarkers(dots, {
    x: (dot) => dot.topic.point(dot),
    y: (dot) => dot.row + 0.5 * jitter(dot.member),
    hover: (dot) =>
      hoverLabel(fullName(dot), `${dot.topic.label}: ${signed(dot.topic.point(dot))}`),
    size: placed.length > 150 ? 4 : 5.5,
    opacity: 0.4,
  });
  const medians = ranked.flatMap((topic, y) => topic.medians.map((each) => ({ ...each, y })));
  return {
    traces: [...members, ...medianBars(medians, 24, { showlegend: false })],
    layout: {
      xaxis: leftRightAxis(),
      yaxis: rowAxis(ranked.map((topic) => topicLabel(topic, width))),
    },
  };
}

function card(topic, rollcallOf) {
  const example = (bill) => {
    const text = line([bill.bill_number, bill.title], ": ") || bill.bill_id;
    return element("li", {}, rollcallLink(rollcallOf.get(bill.bill_id), text));
  };
  return element(
    "article",
    {},
    element("h3", {}, topic.label),
    note(`Topic ${topic.topic} · ${percent(topic.share)} of the average bill`),
    element("p", {}, topic.words.join(" · ")),
    element("ul", {}, topic.bills.map(example)),
  );
}

export function startTopics(controls) {
  const chosen = sittingPicker(controls, show, { allTerms: "never" });
  function show() {
    const { name, seated } = chosen();
    showFigure("topics-figure", {
      title: `${name}: ideal points on each topic`,
      height: 100 + ROW_HEIGHT * tables.topics.length,
      build: (width) => build(seated, width),
      pick: openMember,
    });
  }
  show();
  const rollcallOf = indexBy(recorded, "bill_id");
  fill(
    "topic-cards",
    sortBy(tables.topics, (topic) => -topic.share).map((topic) => card(topic, rollcallOf)),
  );
}
