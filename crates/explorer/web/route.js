// A view and all of its settings are in the address, so that every view has a link.

import { queryString } from "./api.js";

export function link(view, parameters = {}) {
  const query = queryString(parameters);
  return `#/${view}${query && "?"}${query}`;
}

export function currentRoute() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  const parameters = new URLSearchParams(query);
  return { view, parameters: { ...Object.fromEntries(parameters), via: parameters.getAll("via") } };
}
