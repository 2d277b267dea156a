// Where the token is kept: in this tab's session storage, and never in the address.

const KEY = `paddock-token ${location.pathname}`;
const PREFIX = "#token=";

export function savedToken() {
  try {
    return sessionStorage.getItem(KEY);
  } catch {
    return null;
  }
}

/** @param {string | null} token */
export function saveToken(token) {
  try {
    if (token === null) sessionStorage.removeItem(KEY);
    else sessionStorage.setItem(KEY, token);
  } catch {
    // With storage blocked, a sign-in lasts until the page is loaded again.
  }
}

/** Takes a token out of the address, and so out of the tab's history too. */
export function takeTokenFromAddress() {
  if (!location.hash.startsWith(PREFIX)) return null;
  const written = location.hash.slice(PREFIX.length);
  history.replaceState(null, "", location.pathname + location.search);
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}
