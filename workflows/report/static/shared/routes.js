// Addresses such as #member=P000583, so that a view can be linked to and gone back to.

import { byId, element } from "shared/dom.js";

const views = new Map();

const address = (section, id) => `#${new URLSearchParams([[section, id]])}`;

function follow() {
  for (const [section, id] of new URLSearchParams(location.hash.slice(1))) {
    const { items, show } = views.get(section) ?? {};
    if (!items?.has(id)) continue;
    show(items.get(id));
    byId(section).scrollIntoView();
  }
}

/** Let the section show any of `items`, a map by id. It starts with `first`. */
export function route(section, items, show, first) {
  views.set(section, { items, show });
  show(first);
}

export function go(section, id) {
  if (location.hash !== address(section, id)) history.pushState(null, "", address(section, id));
  follow();
}

export function link(section, id, ...children) {
  const anchor = element("a", { href: address(section, id) }, ...children);
  // A link to the present address fires no hashchange.
  anchor.addEventListener("click", () => anchor.hash === location.hash && follow());
  return anchor;
}

export function startRouting() {
  addEventListener("hashchange", follow);
  follow();
}
