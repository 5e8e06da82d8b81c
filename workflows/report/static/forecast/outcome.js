// One forecast roll call: its chance of passage, its tally and its whip count.

import { element, facts, fill, note, numberColumn, table, textColumn, titled } from "shared/dom.js";
import { showFigure } from "shared/figures.js";
import { count, line } from "shared/format.js";
import {
  INK,
  axisTitle,
  hoverLabel,
  jitter,
  label,
  partyMarkers,
  rowAxis,
  strokes,
  wrapped,
} from "shared/marks.js";
import { byParty, partyLabel, partyName, styleOf, swatch } from "shared/parties.js";
import { groupBy, indexBy, sortBy, tables, unpack } from "shared/tables.js";

// A stance is the chance of a yea in percent, or one of these codes.
const DECLARED = {
  101: { camp: "Declared yea", chance: 100 },
  102: { camp: "Declared nay", chance: 0 },
  103: { camp: "Declared absent", chance: null },
};
const LEANINGS = [
  { camp: "Likely yea", from: 85, range: "85% or more" },
  { camp: "Leans yea", from: 60, range: "60% to 84%" },
  { camp: "Toss-up", from: 41, range: "41% to 59%" },
  { camp: "Leans nay", from: 16, range: "16% to 40%" },
  { camp: "Likely nay", from: 0, range: "15% or less" },
];
const CAMPS = [DECLARED[101], ...LEANINGS, DECLARED[102], DECLARED[103]];
const talliesOf = groupBy(tables.tallies, "rollcall_id");

export const billName = (outcome) => outcome.bill_number ?? outcome.rollcall_id;

const fullName = ({ name, party }) => (party ? `${name} (${party})` : name);
const partyTick = (party) => wrapped(partyName(party), 18);

function describeStance({ declared, camp, chance }) {
  if (declared) return camp.toLowerCase();
  return chance > 99 ? ">99%" : chance < 1 ? "<1%" : `${chance}%`;
}

function votersOn(outcome) {
  const stances = unpack(outcome.stances);
  return tables.rosters[outcome.roster].members.map((member, place) => {
    const chance = stances[place];
    const stance = DECLARED[chance] ?? {
      chance,
      camp: LEANINGS.find(({ from }) => chance >= from).camp,
    };
    return { ...tables.members[member], ...stance, declared: chance in DECLARED };
  });
}

const profile = (outcome) => [
  element("h3", {}, line([billName(outcome), outcome.chamber], ", ")),
  outcome.title && element("p", {}, outcome.title),
  note(`It needs ${outcome.rule}.`),
  facts([
    ["chance of passage", outcome.chance],
    [`yeas expected (90%: ${outcome.yeas_low} to ${outcome.yeas_high})`, count(outcome.yeas_mean)],
    [`needed if all ${count(outcome.seats)} vote`, count(outcome.needed)],
  ]),
];

function tally(outcome) {
  const parties = byParty(talliesOf.get(outcome.rollcall_id)).map(([party, [row]]) => ({
    ...row,
    name: partyName(party),
    tick: partyTick(party),
    color: styleOf(party).colour,
  }));
  const rows = [
    { ...outcome, name: "All", tick: "<b>All</b>", color: INK },
    ...(parties.length > 1 ? parties : []),
  ];
  const marks = ({ name, color, seats, yeas_mean, yeas_low, yeas_high }, y) => [
    strokes(
      [
        [
          [0, y],
          [seats, y],
        ],
      ],
      { color: "#e6e9ed", width: 20 },
    ),
    strokes(
      [
        [
          [yeas_low, y],
          [yeas_high, y],
        ],
      ],
      { color, width: 4 },
    ),
    {
      mode: "markers",
      x: [yeas_mean],
      y: [y],
      marker: { color, size: 13, line: { color: "white", width: 1.5 } },
      cliponaxis: false,
      hovertext: [
        hoverLabel(
          name,
          `${count(yeas_mean)} yeas (${yeas_low} to ${yeas_high}) from ${seats} seats`,
        ),
      ],
      hoverinfo: "text",
    },
  ];
  const needed = strokes(
    [
      [
        [outcome.needed, -0.45],
        [outcome.needed, 0.45],
      ],
    ],
    { color: INK, width: 1.5 },
  );
  return {
    title: `${billName(outcome)}: the yeas to expect`,
    height: 90 + 44 * rows.length,
    build: () => ({
      traces: [...rows.flatMap(marks), needed],
      layout: {
        xaxis: { ...axisTitle("Yeas"), range: [0, outcome.seats], zeroline: false },
        yaxis: rowAxis(rows.map((row) => row.tick)),
        annotations: [
          label(outcome.needed, -0.45, `${outcome.needed} needed`, { yanchor: "bottom" }),
        ],
        showlegend: false,
      },
    }),
  };
}

function chances(outcome, voters) {
  const present = voters.filter((voter) => voter.chance != null);
  const parties = byParty(present).map(([party]) => party);
  const markers = {
    x: (voter) => voter.chance / 100,
    y: (voter) => parties.indexOf(voter.party) + 0.7 * jitter(voter.member),
    hover: (voter) => hoverLabel(fullName(voter), describeStance(voter)),
    opacity: 0.65,
  };
  return {
    title: `${billName(outcome)}: each member's chance of a yea`,
    height: 90 + Math.max(200, 44 * parties.length),
    build: () => ({
      traces: partyMarkers(present, markers),
      layout: {
        xaxis: {
          ...axisTitle("Chance of a yea"),
          range: [-0.02, 1.02],
          tickformat: ".0%",
          dtick: 0.25,
          zeroline: false,
        },
        yaxis: rowAxis(parties.map(partyTick)),
        showlegend: false,
      },
    }),
  };
}

function watchLists(outcome, voters) {
  const byNumber = indexBy(voters, "member");
  const list = (title, numbers) =>
    titled(
      title,
      table(
        numbers.map((member) => byNumber.get(member)),
        [
          textColumn("Member", (voter) => [swatch(voter.party), fullName(voter)]),
          numberColumn("Chance of a yea", describeStance),
        ],
        "Nobody.",
      ),
    );
  return [list("Most in doubt", outcome.in_doubt), list("Likely defectors", outcome.defectors)];
}

function showWhipCount(voters) {
  const groups = groupBy(voters, "camp");
  const camps = CAMPS.filter(({ camp, range }) => range || groups.has(camp));
  const parties = byParty(voters).map(([party, rows]) => ({ heading: partyLabel(party), rows }));
  const size =
    (camp) =>
    ({ rows }) =>
      count(rows.filter((voter) => voter.camp === camp).length);
  fill(
    "whip-table",
    table(
      [...(parties.length > 1 ? parties : []), { heading: "All", rows: voters }],
      [
        textColumn("Party", (row) => row.heading),
        ...camps.map(({ camp }) => numberColumn(camp, size(camp))),
      ],
    ),
  );
  const entry = (voter) =>
    element(
      "li",
      {},
      swatch(voter.party),
      line([fullName(voter), !voter.declared && describeStance(voter)], " "),
    );
  const names = ({ camp, range }) => {
    const members = sortBy(groups.get(camp), (voter) => -voter.chance);
    const summary = element(
      "summary",
      {},
      `${camp}${range ? ` (${range})` : ""}: ${count(members.length)}`,
    );
    return element(
      "details",
      { open: camp === "Toss-up" },
      summary,
      element("ul", {}, members.map(entry)),
    );
  };
  fill("whip-names", camps.filter(({ camp }) => groups.has(camp)).map(names));
}

export function showOutcome(outcome) {
  const voters = votersOn(outcome);
  fill("outcome-profile", profile(outcome));
  showFigure("tally-figure", tally(outcome));
  fill("outcome-watch", watchLists(outcome, voters));
  showFigure("chances-figure", chances(outcome, voters));
  showWhipCount(voters);
}
