// The trust network, filtered by party and threshold, and its strongest pairs.

import { byId, element, fill, menu, numberColumn, table, textColumn, titled } from "shared/dom.js";
import { showFigure } from "shared/figures.js";
import { clip, count, percent, precise } from "shared/format.js";
import { hoverLabel, isNarrow, label, partyMarkers, strokes } from "shared/marks.js";
import { byParty, partyLabel } from "shared/parties.js";
import { distinct, indexBy, sortBy, tables } from "shared/tables.js";
import { ballot, fullName, memberLink, openMember, recorded } from "run/legislature.js";
import { sittingPicker } from "run/sittings.js";

const [FIRST_PAIRS, MOST_PAIRS, PAIRS_LISTED] = [50, 300, 10];
const ARC = 1.85 * Math.PI; // the gap at the bottom parts the two ends of the scale
const CHORD_STEPS = 20;
const KINDS = [
  { name: "Vote together", sign: 1, line: { color: "#1b7837" } },
  { name: "Vote apart", sign: -1, line: { color: "#762a83", dash: "dot" } },
];
const [ALL, ACROSS] = [{ name: "All" }, { name: "Across parties" }];

/** The strongest tie of each pair of `seated` members, strongest first. */
function pairsAmong(seated, party) {
  const here = indexBy(seated, "member");
  const pairs = new Map();
  for (const { member, other, trust } of tables.ties) {
    const [from, to] = [here.get(member), here.get(other)];
    const key = `${Math.min(member, other)} ${Math.max(member, other)}`;
    if (!from || !to || pairs.has(key)) continue;
    const wanted =
      party === ACROSS
        ? from.party !== to.party
        : party === ALL || (from.party === party && to.party === party);
    if (wanted) pairs.set(key, { from, to, trust });
    if (pairs.size === MOST_PAIRS) break;
  }
  return [...pairs.values()];
}

/** A curve between two places on the unit circle, which dips further in the further they are apart. */
function chord([ax, ay], [bx, by]) {
  const pull = 0.36 * (1 - Math.hypot(ax - bx, ay - by) / 2);
  return Array.from({ length: CHORD_STEPS + 1 }, (_, step) => {
    const t = step / CHORD_STEPS;
    const along = (a, b) => (1 - t) ** 2 * a + 2 * t * (1 - t) * pull * (a + b) + t ** 2 * b;
    return [along(ax, bx), along(ay, by)];
  });
}

function build(pairs, width, height) {
  const nodes = sortBy(
    distinct(pairs.flatMap((pair) => [pair.from, pair.to])),
    (node) => node.ideal_point,
  );
  const angles = new Map(
    nodes.map((node, rank) => [node, Math.PI / 2 + ARC * (0.5 - (rank + 0.5) / nodes.length)]),
  );
  const at = (node, radius = 1) => [
    radius * Math.cos(angles.get(node)),
    radius * Math.sin(angles.get(node)),
  ];

  const [size, longest] = isNarrow(width) ? [8, 16] : [11, 22];
  const half = Math.min(width - 20, height - 60) / 2;
  const room = 0.58 * size * Math.max(...nodes.map((node) => clip(node.name, longest).length));
  const named = (ARC * (half - room)) / nodes.length >= 0.85 * size;
  const radius = half - (named ? room : 10); // in pixels
  const name = (node) => {
    const [x, y] = at(node, 1 + 8 / radius);
    const text = clip(node.name, longest);
    const degrees = (-angles.get(node) * 180) / Math.PI + (x < 0 ? 180 : 0);
    // Plotly turns a label about its middle, so each sits in a box of one width.
    const [dx, dy] = at(node, room / 2);
    return label(x, y, text, {
      textangle: degrees,
      font: { size },
      width: room,
      align: x < 0 ? "right" : "left",
      xshift: dx,
      yshift: dy,
      borderpad: 0,
      xanchor: "center",
      yanchor: "middle",
    });
  };
  const chords = KINDS.flatMap(({ name, sign, line }) =>
    pairs
      .filter((pair) => pair.trust * sign > 0)
      .map((pair, place) =>
        strokes(
          [chord(at(pair.from), at(pair.to))],
          { ...line, width: 3.5 * Math.abs(pair.trust / pairs[0].trust) + 0.3 },
          { name, legendgroup: name, showlegend: place === 0, opacity: 0.6 },
        ),
      ),
  );
  const markers = partyMarkers(nodes, {
    x: (node) => at(node)[0],
    y: (node) => at(node)[1],
    hover: (node) => hoverLabel(fullName(node)),
    size: named && !isNarrow(width) ? 10 : 6,
    opacity: 1,
  });
  const axis = { visible: false, range: [-half / radius, half / radius] };
  return {
    traces: [...chords, ...markers],
    layout: {
      xaxis: axis,
      yaxis: { ...axis, scaleanchor: "x" },
      margin: { l: 0, r: 0, t: 50, b: 0 },
      annotations: named ? nodes.map(name) : [],
    },
  };
}

function agreement({ from, to }) {
  let [both, alike] = [0, 0];
  for (const rollcall of recorded) {
    const [one, other] = [ballot(rollcall, from.member), ballot(rollcall, to.member)];
    if (one && other) both += 1;
    if (one && one === other) alike += 1;
  }
  return both ? `${percent(alike / both)} of ${count(both)}` : "–";
}

const pairTable = (pairs) =>
  titled(
    "The strongest pairs",
    table(pairs.slice(0, PAIRS_LISTED), [
      textColumn("Member", (pair) => memberLink(pair.from)),
      textColumn("Colleague", (pair) => memberLink(pair.to)),
      numberColumn("τ", (pair) => precise(pair.trust)),
      numberColumn("Voted alike", agreement),
    ]),
  );

const partyTable = (strong) =>
  titled(
    "All ties within each party",
    table(tables.party_ties, [
      textColumn("Party", (row) => partyLabel(row.party)),
      numberColumn("Ties", (row) => count(row.pairs)),
      numberColumn(`τ above ${strong}`, (row) => count(row.alike)),
      numberColumn(`τ below −${strong}`, (row) => count(row.apart)),
      numberColumn("Mean |τ|", (row) => precise(row.mean)),
      numberColumn("SD of |τ|", (row) => precise(row.spread)),
    ]),
  );

export function startNetwork(controls) {
  const chosen = sittingPicker(controls, show, { allTerms: "first" });
  const party = menu(controls, "Party", show);
  const slider = element("input", {
    type: "range",
    min: 1,
    max: MOST_PAIRS,
    value: FIRST_PAIRS,
    onchange: show,
  });
  const threshold = element("output", {});
  controls.append(element("label", { className: "wide" }, "Threshold", slider, threshold));

  function show() {
    const { name, seated } = chosen();
    const parties = byParty(seated)
      .map(([each]) => each)
      .filter(Boolean);
    party.offer(
      parties.length > 1 ? [ALL, ...parties, ACROSS] : [ALL],
      (each) => each.name ?? each,
    );
    const candidates = pairsAmong(seated, party.value);
    const pairs = candidates.slice(0, slider.valueAsNumber);
    slider.oninput = () => {
      const weakest = candidates.slice(0, slider.valueAsNumber).at(-1);
      threshold.value = weakest ? `|τ| ≥ ${precise(Math.abs(weakest.trust))}` : "no ties";
    };
    slider.oninput();
    const among =
      party.value === ALL
        ? ""
        : party.value === ACROSS
          ? " across parties"
          : ` within ${party.value}`;
    const height = Math.min(720, controls.clientWidth + 70);
    showFigure(
      "network-figure",
      pairs.length && {
        title: `${name}: the ${count(pairs.length)} strongest voting ties${among} (${threshold.value})`,
        height,
        build: (width) => build(pairs, width, height),
        pick: openMember,
      },
    );
    fill("network-pairs", pairTable(pairs));
  }
  show();
  fill(
    "network-parties",
    tables.party_ties.length && partyTable(byId("network-parties").dataset.strong),
  );
}
