// Members by how far the bill (α) and their colleagues (β) account for their votes.

import { fill, numberColumn, table, textColumn, titled } from "shared/dom.js";
import { showFigure } from "shared/figures.js";
import { count, decimal, finePercent } from "shared/format.js";
import { axisTitle, hoverLabel, partyMarkers } from "shared/marks.js";
import { partyLabel } from "shared/parties.js";
import { sortBy, tables } from "shared/tables.js";
import { fullName, memberLink, openMember } from "run/legislature.js";

const RANKED = 10;
const SCALES = [
  { column: "alpha", symbol: "α", name: "content" },
  { column: "beta", symbol: "β", name: "network" },
];

const ranking = (members, { column, symbol, name }) =>
  titled(
    `Highest on ${name} (${symbol})`,
    table(sortBy(members, (member) => -member[column]).slice(0, RANKED), [
      textColumn("Member", memberLink),
      numberColumn(symbol, (member) => decimal(member[column])),
      numberColumn("Network's share", (member) => finePercent(member.network_share)),
      numberColumn("Classified", (member) => finePercent(member.correct_classification)),
    ]),
  );

const partyRanks = (ranked, { column, symbol, name }) =>
  titled(
    `The parties on ${name} (${symbol})`,
    table(tables.party_influence, [
      textColumn("Party", (row) => partyLabel(row.party)),
      numberColumn("Members", (row) => count(row.size)),
      numberColumn(`Mean ${symbol}`, (row) => decimal(row[column])),
      numberColumn("Mean rank", (row) => count(row[`${column}_rank`])),
      ...[10, 100].map(
        (top) =>
          top < ranked && numberColumn(`In top ${top}`, (row) => count(row[`${column}_top${top}`])),
      ),
    ]),
  );

export function startInfluence() {
  const members = tables.members.filter((member) => member.alpha != null && !member.few_votes);
  const markers = {
    x: (member) => member.alpha,
    y: (member) => member.beta,
    hover: (member) =>
      hoverLabel(fullName(member), `α ${decimal(member.alpha)}, β ${decimal(member.beta)}`),
    size: members.length > 500 ? 5 : 7,
    opacity: 0.6,
  };
  showFigure(
    "influence-figure",
    members.length && {
      title: "How much the bill and colleagues weigh with each member",
      height: 420,
      build: () => ({
        traces: partyMarkers(members, markers),
        layout: { xaxis: axisTitle("Content (α)"), yaxis: axisTitle("Network (β)") },
      }),
      pick: openMember,
    },
  );
  const hasParties = tables.party_influence.length > 1;
  fill(
    "influence-rankings",
    SCALES.map((scale) => ranking(members, scale)),
    hasParties && SCALES.map((scale) => partyRanks(members.length, scale)),
  );
}
