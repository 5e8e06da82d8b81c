// Choosing whom a figure shows: one body, in one term or in all.

import { menu } from "shared/dom.js";
import { line } from "shared/format.js";
import { axisTitle, plain } from "shared/marks.js";
import { groupBy, indexBy, pluck, sortBy } from "shared/tables.js";
import { members, seats, termName, terms } from "run/legislature.js";

const ALL_TERMS = "All terms";
const seatsOf = groupBy(seats, "body");

/** Largest first. */
export const bodies = sortBy([...seatsOf.keys()], (body) => -seatsOf.get(body).length);

export const seatsIn = (body, term) => seatsOf.get(body).filter((seat) => seat.term === term);

/** Earliest first. */
export function termsOf(body) {
  const held = new Set(pluck(seatsOf.get(body), "term"));
  return terms.filter((term) => held.has(term));
}

function sitting(body, term) {
  if (term !== ALL_TERMS)
    return { name: line([body, term && `term ${term}`], ", "), seated: seatsIn(body, term) };
  const everyone = [...indexBy(seatsOf.get(body), "member").keys()];
  return { name: `${body}, all terms`, seated: everyone.map((member) => members.get(member)) };
}

/** Add menus to `parent`. The function returned gives the choice's `name` and who is `seated`. */
export function sittingPicker(parent, onchange, { allTerms }) {
  const body = menu(parent, "Chamber", () => {
    offerTerms();
    onchange();
  });
  const term = menu(parent, "Term", onchange);
  function offerTerms() {
    const held = termsOf(body.value).toReversed();
    const all = held.length > 1 ? [ALL_TERMS] : [];
    term.offer(
      { first: [...all, ...held], last: [...held, ...all], never: held }[allTerms],
      termName,
    );
  }
  body.offer(bodies);
  offerTerms();
  return () => sitting(body.value, term.value);
}

/** A horizontal axis for `shown` terms, on which a term's place is `terms.indexOf(term)`. */
export function termAxis(shown, width) {
  const longest = Math.max(...shown.map((term) => termName(term).length));
  const every = Math.ceil((shown.length * (longest + 2) * 7) / (width - 70));
  const ticks = shown.filter((_, place) => (shown.length - 1 - place) % every === 0);
  const [first, last] = [shown[0], shown.at(-1)].map((term) => terms.indexOf(term));
  return {
    ...axisTitle("Term"),
    tickvals: ticks.map((term) => terms.indexOf(term)),
    ticktext: ticks.map((term) => plain(termName(term))),
    range: [first - 0.4, last + 0.4],
    showgrid: false,
    zeroline: false,
  };
}
