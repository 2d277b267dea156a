// What the mock says to its client during a request.
import { note } from "./options.mjs";

const METHOD = "elicitation/create";
const requestedSchema = {
  type: "object",
  properties: { name: { type: "string" }, seats: { type: "integer", default: 2 } },
  required: ["name"],
};
const params = (question) => (question.url ? question : { requestedSchema, ...question });

export function report(progress, total, call) {
  const { progressToken } = call.params._meta;
  const message = `step ${progress}`;
  call.send({ method: "notifications/progress", params: { progressToken, progress, total, message } });
}

export async function elicit(question, call) {
  const answer = await call.ask(METHOD, params(question));
  note(`answered ${question.message}: ${answer.action}`);
  return answer;
}

export function askByRetry(name, question) {
  const inputRequests = { [name]: { method: METHOD, params: params(question) } };
  return { resultType: "input_required", inputRequests, requestState: "asked" };
}
