// Signs in, then shows the console until the token is given up or refused.

import { Api, Unauthorized } from "./api.js";
import { reason } from "./format.js";
import { Host } from "./host.js";
import { showShell } from "./shell.js";
import { showSignIn } from "./sign-in.js";
import { savedToken, saveToken, takeTokenFromAddress } from "./token.js";

/** Ends all that runs for the present sign-in. */
let signedIn = new AbortController();

/** @param {string | null} token null for a host that asks for none */
async function signIn(token) {
  if (token !== null && !/^[ -~]+$/.test(token)) {
    throw new Unauthorized("That is not a token, which has only ASCII characters.");
  }
  const api = new Api(token);
  const client = await api.client();
  saveToken(token);
  signedIn.abort();
  const { signal } = (signedIn = new AbortController());
  api.onUnauthorized = () => {
    if (!signal.aborted) signOut("The host no longer accepts your token.");
  };
  showShell(new Host(api, client, signal), () => signOut(), signal);
}

/** @param {string} [problem] */
function signOut(problem) {
  signedIn.abort();
  saveToken(null);
  showSignIn(signIn, problem);
}

/** @param {string | null} token */
async function start(token) {
  try {
    await signIn(token);
  } catch (error) {
    if (error instanceof Unauthorized) return signOut(token === null ? undefined : error.message);
    signedIn.abort();
    showSignIn(signIn, reason(error));
  }
}

addEventListener("hashchange", () => {
  const token = takeTokenFromAddress();
  if (token !== null) start(token);
});
start(takeTokenFromAddress() ?? savedToken());
