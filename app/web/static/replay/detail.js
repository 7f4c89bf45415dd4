// One pass through a node: how long it took, what the model was asked and said, and the state before and after.
import { element } from "../dom.js";
import { highlighted } from "../story/code.js";
import { words } from "../words.js";

export function detail({ number, node, input, events }) {
  const left = events.find((event) => event.type === "left");
  const heading = element("h2.visit", {}, element("small", {}, `${number}`), node, left && element("small", {}, duration(left.seconds)));
  return [heading, ...events.flatMap(exchange), fold(words("replay.input"), fields(input)), ...(left ? [fold(words("replay.output"), fields(left.update), true)] : [])];
}

function exchange(event) {
  if (event.type === "prompted") {
    const messages = event.messages.map(({ role, content, ...rest }) => [role, content || rest]);
    return fold(`${words("replay.prompt")} · ${event.model}`, pairs(messages));
  }
  if (event.type !== "replied") return [];
  const { text, ...facts } = event.completion ?? { error: event.error };
  return fold(`${words("replay.reply")} · ${duration(event.seconds)}`, [text && highlighted(String(text)), fields(facts)], true);
}

const duration = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : words("story.seconds", { n: seconds.toFixed(1) }));
const fold = (title, body, open = false) => element("details.fold", { open }, element("summary", {}, title), body);
const isBlank = (value) => value === null || value === "" || (typeof value === "object" && !Object.keys(value).length);
const fields = (record) => pairs(Object.entries(record).filter(([, value]) => !isBlank(value)));

function pairs(entries) {
  const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value, (_, part) => (isBlank(part) ? undefined : part), 1)?.replace(/\n */g, " "));
  return element("dl", {}, entries.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, shown(value))]));
}
