// The address in the fragment, such as #/resolve?q=deploy. The views read it; this changes it.

import { changed } from "./changes";

export function currentAddress(): { path: string; params: URLSearchParams } {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return { path: `/${path.replace(/^\/+/, "") || "inspect"}`, params: new URLSearchParams(query.join("?")) };
}

export function addressWith(name: string, value: string | null): string {
  const { path, params } = currentAddress();
  // Another listing starts at its first page. A share link leaves the view as it is.
  if (name !== "share") params.delete("page");
  if (value === null) params.delete(name);
  else params.set(name, value);
  const query = params.toString().replaceAll("%2F", "/").replaceAll("%2C", ",").replaceAll("%40", "@");
  return `#${path}${query && "?"}${query}`;
}

/** Changes a parameter without adding to the history, as typing should. Null removes it. */
export function replaceParam(name: string, value: string | null): void {
  location.replace(addressWith(name, value));
  changed();
}

export function navigate(address: string): void {
  location.hash = address;
  changed();
}

/** go-app parses the address once, as it starts, and panics on a % that escapes nothing. */
export function escapeStrayPercents(): void {
  const escaped = location.hash.replace(/%(?![0-9a-f]{2})/gi, "%25");
  if (escaped !== location.hash) history.replaceState(null, "", escaped);
}
