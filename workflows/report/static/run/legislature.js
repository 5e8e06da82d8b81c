// The embedded tables, joined: members with their seats, and roll calls with their ballots.

import { element } from "shared/dom.js";
import { line, signed } from "shared/format.js";
import { swatch } from "shared/parties.js";
import { go, link } from "shared/routes.js";
import { distinct, groupBy, indexBy, pluck, tables, unpack } from "shared/tables.js";

export const YEA = 1;
export const NAY = 2;

export const members = indexBy(tables.members, "member");
export const rollcalls = indexBy(tables.rollcalls, "rollcall");
export const topicPoints = indexBy(tables.topic_points, "member");
export const terms = pluck(tables.terms, "term");

/** Those whose votes the page holds, latest first. */
export const recorded = tables.rollcalls.filter((rollcall) => rollcall.ballots);

/** A seat is a member as they were in one chamber and term: with that party and that point. */
export const seats = tables.seats.map((seat) => ({ ...members.get(seat.member), ...seat }));

const careers = groupBy(seats, "member");
const rosters = new Map(
  tables.rosters.map(({ panel, members }) => [
    panel,
    new Map(members.map((each, place) => [each, place])),
  ]),
);

/** A member's seats, earliest first. */
export const careerOf = (member) => careers.get(member) ?? [];

/** YEA, NAY, or 0 for a member with no vote on the roll call. */
export function ballot(rollcall, member) {
  const place = rosters.get(rollcall.panel).get(member);
  if (place === undefined) return 0;
  rollcall.bytes ??= unpack(rollcall.ballots);
  return (rollcall.bytes[place >> 2] >> (2 * (place & 3))) & 3;
}

/** Those who voted, as they then sat, each with `yea`. */
export function votersOn(rollcall) {
  const then = (seat) => seat.chamber === rollcall.chamber && seat.term === rollcall.term;
  return [...rosters.get(rollcall.panel).keys()]
    .filter((member) => ballot(rollcall, member))
    .map((member) => ({
      ...(careerOf(member).find(then) ?? members.get(member)),
      yea: ballot(rollcall, member) === YEA,
    }));
}

export const termName = (term) => term ?? "no term";

const hasStates = distinct(pluck(tables.members, "state")).length > 1;

export function fullName({ name, party, state }) {
  const tag = line([party, hasStates && state], "-");
  return tag ? `${name} (${tag})` : name;
}

export const describePoint = ({ ideal_point, low, high }) =>
  `${signed(ideal_point)} (${signed(low)} to ${signed(high)})`;

export const openMember = (member) => go("member", members.get(member).legislator_id);

export const memberLink = (row) =>
  element("span", {}, swatch(row.party), link("member", row.legislator_id, fullName(row)));

export const billName = (rollcall) =>
  rollcall.bill_number ?? rollcall.bill_id ?? rollcall.rollcall_id;

export const rollcallLink = (rollcall, text) =>
  rollcall?.ballots ? link("rollcall", rollcall.rollcall_id, text) : text;
