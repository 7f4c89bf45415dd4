// The settings form. The server has the last word.
import { element, find } from "../dom.js";
import { prefer, preference } from "../preferences.js";
import { language } from "../words.js";

const form = find("form.settings");
const fields = form.elements;
let shown = {};

export function wireSettings(send) {
  fields.language.value = language;
  fields.theme.value = preference("theme") ?? "system";
  form.onsubmit = (submit) => submit.preventDefault();
  form.oninput = showAmounts;
  form.onchange = ({ target: field }) => {
    const { name } = field;
    if (!field.reportValidity()) return;
    if (name === "scene" || name === "robot") return send({ type: "reset", [name]: field.value });
    if (name === "theme" || name === "language") prefer(name, field.value);
    else send({ type: "configure", options: { [name]: field.type === "checkbox" ? field.checked : field.value } });
    if (name === "language") location.reload();
  };
}

/** Only what has changed is written, so that a choice which the server has yet to act on is not undone. */
export function showSettings({ options, scene, scenes, robot, robots }) {
  const values = { ...options, scene, robot };
  const offers = { scene: scenes, robot: robots };
  for (const [name, value] of Object.entries(values).filter(([name, value]) => fields[name] && value !== shown[name])) {
    const choices = offers[name] && [...new Set([...offers[name], value])];
    if (choices) fields[name].replaceChildren(...choices.map((choice) => element("option", { disabled: !offers[name].includes(choice) }, choice)));
    fields[name][typeof value === "boolean" ? "checked" : "value"] = value;
  }
  shown = values;
  showAmounts();
}

/** After a refusal, the next status is shown in full. */
export function distrustSettings() {
  shown = {};
}

function showAmounts() {
  for (const output of form.querySelectorAll("output")) {
    output.value = `${Math.round(output.previousElementSibling.value * output.dataset.scale)} ${output.dataset.unit}`;
  }
}
