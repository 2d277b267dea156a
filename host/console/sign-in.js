// The form that asks for a token.

import { fill, html } from "./dom.js";
import { reason } from "./format.js";
import { themeToggle } from "./theme.js";
import { logo } from "./widgets.js";

/**
 * @param {(token: string | null) => Promise<void>} signIn
 * @param {string} [problem] why it is asking
 */
export function showSignIn(signIn, problem) {
  const input = html("input", {
    id: "token",
    type: "password",
    autocomplete: "off",
    "aria-describedby": "token-problem token-help",
  });
  const alert = html("p", { id: "token-problem", class: "problem", role: "alert" }, problem);
  const help = ["The operator's token is ", html("code", {}, "PADDOCK_TOKEN"), ", or what "];
  const form = html(
    "form",
    "card",
    logo(),
    html("h1", {}, "Sign in to Paddock"),
    html("label", { for: "token" }, "Token"),
    input,
    alert,
    html("button", "primary", "Sign in"),
    html(
      "p",
      { id: "token-help", class: "hint" },
      ...help,
      html("code", {}, "paddock client token"),
      " prints. It is kept only until this tab closes.",
    ),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    fill(alert);
    signIn(input.value.trim() || null).catch((error) => {
      fill(alert, reason(error));
      input.focus();
      input.select();
    });
  });
  document.title = "Sign in · Paddock";
  fill(document.body, html("main", "sign-in", form, themeToggle));
  input.focus();
}
