// The settings form. The server has the last word: each status that it sends is shown as it is.
import { element, find } from "../dom.js";
import { prefer, preference } from "../preferences.js";
import { language } from "../words.js";

const form = find("form.settings");
const fields = form.elements;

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

export function showSettings({ options, scene, scenes, robot, robots }) {
  fields.scene.replaceChildren(...[...new Set([...scenes, scene])].map((name) => element("option", { disabled: !scenes.includes(name) }, name)));
  fields.robot.replaceChildren(...robots.map((name) => element("option", {}, name)));
  for (const [name, value] of Object.entries({ ...options, scene, robot })) {
    const isBeingTyped = fields[name] === document.activeElement && fields[name].type === "text";
    if (fields[name] && !isBeingTyped) fields[name][typeof value === "boolean" ? "checked" : "value"] = value;
  }
  showAmounts();
}

function showAmounts() {
  for (const output of form.querySelectorAll("output")) {
    output.value = `${Math.round(output.previousElementSibling.value * output.dataset.scale)} ${output.dataset.unit}`;
  }
}
