// A binding's web module, in a frame that keeps it from the console and the token.

import { html } from "./dom.js";
import { reason } from "./format.js";
import { icon } from "./icons.js";
import { bindingAddress } from "./routes.js";
import { heading, notice } from "./widgets.js";

/** @import { Host } from "./host.js" */

/**
 * @param {Host} host
 * @param {string} binding
 */
export function pagesView(host, binding) {
  const bar = html(
    "header",
    {},
    html("a", { class: "button quiet", href: bindingAddress(binding) }, icon("back"), "Console"),
    heading(binding),
    html("p", {}, icon("alert"), "The service wrote the page below. Never enter your token there."),
  );
  const main = html("main");
  host.api.link(binding).then(
    ({ path }) => {
      // Without `allow-same-origin` the page has an origin of its own, with none of our storage.
      const limits = { sandbox: "allow-scripts allow-forms", referrerpolicy: "no-referrer" };
      main.append(html("iframe", { ...limits, title: `The pages of ${binding}`, src: path }));
    },
    (error) => main.append(notice("bad", "These pages cannot be opened.", reason(error))),
  );
  return html("div", "pages", bar, main);
}
