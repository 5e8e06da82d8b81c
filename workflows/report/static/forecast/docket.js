// The list of forecast roll calls, to search, sort and page through.

import { byId, element, fill, menu, numberColumn, table, textColumn } from "shared/dom.js";
import { clip, count, line } from "shared/format.js";
import { link } from "shared/routes.js";
import { matcher } from "shared/search.js";
import { sortBy, tables } from "shared/tables.js";
import { billName } from "forecast/outcome.js";

const PAGE = 10;
const ORDERS = {
  "As given": () => 0,
  "Closest first": (outcome) => Math.abs(outcome.p_pass - 0.5),
  "Likeliest first": (outcome) => -outcome.p_pass,
  "Least likely first": (outcome) => outcome.p_pass,
};
const COLUMNS = [
  textColumn("Bill", (outcome) => [
    link("outcome", outcome.rollcall_id, line([billName(outcome), outcome.chamber], ", ")),
    element("small", {}, clip(outcome.title ?? "", 130)),
  ]),
  numberColumn("Passage", (outcome) => outcome.chance),
  numberColumn("Yeas (90%)", (outcome) => [
    count(outcome.yeas_mean),
    element("small", {}, `${outcome.yeas_low} to ${outcome.yeas_high}`),
  ]),
  numberColumn("Needs", (outcome) => count(outcome.needed)),
];

export function startDocket(controls) {
  const [search, previous, next] = ["search", "previous", "next"].map((id) => byId(`docket-${id}`));
  const find = matcher(tables.outcomes, (each) => [
    billName(each),
    line([each.chamber, each.title, each.rollcall_id]),
  ]);
  const order = menu(controls, "Order", () => show(0));

  function show(start) {
    const found = sortBy(find(search.value), ORDERS[order.value]);
    const page = found.slice(start, start + PAGE);
    fill("docket-list", table(page, COLUMNS, "No match."));
    fill(
      "docket-place",
      `${count(start + 1)} to ${count(start + page.length)} of ${count(found.length)}`,
    );
    next.parentElement.hidden = found.length <= PAGE;
    Object.assign(previous, { disabled: start === 0, onclick: () => show(start - PAGE) });
    Object.assign(next, {
      disabled: start + PAGE >= found.length,
      onclick: () => show(start + PAGE),
    });
  }
  order.offer(Object.keys(ORDERS));
  search.oninput = () => show(0);
  show(0);
}
