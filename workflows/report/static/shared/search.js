// Finding a member or a bill by a few words, in any case and with or without accents or stops.

import { byId, element } from "shared/dom.js";
import { sortBy } from "shared/tables.js";

const MOST_MATCHES = 10;

const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}.'’]/gu, "")
    .toLowerCase();

/** "H.R. 26", "hr26" and "HR0026" all become the words "hr" and "26". */
const words = (text) =>
  (fold(text).match(/\p{L}+|\p{N}+/gu) ?? []).map((word) => word.replace(/^0+(?=\d)/, ""));

/**
 * A function from a query to the items that hold all its words, best first.
 * `describe(item)` gives its name, which counts for more, and its other text.
 */
export function matcher(items, describe) {
  let index;
  const spaced = (text) => ` ${words(text).join(" ")} `;
  return (query) => {
    index ??= items.map((item) => {
      const [name, rest] = describe(item);
      return {
        item,
        name: spaced(name),
        all: spaced(`${name} ${rest}`),
        joined: words(name).join(""),
      };
    });
    const asked = words(query);
    const [phrase, start] = [` ${asked.join(" ")}`, asked.join("")];
    const rank = ({ name, all, joined }) =>
      [
        name.includes(`${phrase} `),
        name.includes(phrase) || joined.startsWith(start),
        all.includes(`${phrase} `),
        true,
      ].indexOf(true);
    const found = index.filter(
      ({ all, joined }) =>
        joined.startsWith(start) || // "H. Res. 5" for "hres5"
        asked.every((word) => all.includes(` ${word}`)),
    );
    return sortBy(found, rank).map(({ item }) => item);
  };
}

/** Make the input `id` offer matches as one types. */
export function enableSearch(id, items, describe, choose) {
  const [input, list, find] = [byId(id), byId(`${id}-matches`), matcher(items, describe)];
  let matches = [];
  let active = 0;

  function open(shown) {
    list.hidden = !shown;
    input.ariaExpanded = shown;
  }
  function accept(item) {
    input.value = "";
    open(false);
    choose(item);
  }
  function option(item, place) {
    const [name, rest] = describe(item);
    // Not a click, by which time the input has lost the focus and the list has closed.
    const onmousedown = () => accept(item);
    const properties = {
      id: `${id}-${place}`,
      role: "option",
      ariaSelected: place === active,
      onmousedown,
    };
    return element("li", properties, name, element("small", {}, rest));
  }
  function offer() {
    list.replaceChildren(
      ...(matches.length ? matches.map(option) : [element("li", {}, "No match.")]),
    );
    input.setAttribute("aria-activedescendant", `${id}-${active}`);
    open(input.value.trim() !== "");
  }

  input.oninput = input.onfocus = () => {
    matches = input.value.trim() ? find(input.value).slice(0, MOST_MATCHES) : [];
    active = 0;
    offer();
  };
  input.onblur = () => open(false);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden || !matches.length) return;
    if (event.key === "Enter") accept(matches[active]);
    if (step) {
      event.preventDefault();
      active = (active + step + matches.length) % matches.length;
      offer();
    }
  };
}
