// The interface's words, from the catalogues that the server put in the page.
import { find } from "./dom.js";
import { icon } from "./icons.js";
import { preference } from "./preferences.js";

const catalogues = JSON.parse(find("#words").textContent);

export const language = [preference("language"), navigator.language.slice(0, 2), "en"].find((each) => each in catalogues);

export function words(key, blanks = {}) {
  const [section, name] = key.split(".");
  return catalogues[language][section][name].replace(/\{(\w+)\}/g, (_, blank) => blanks[blank]);
}

/** Fills in a template's `data-text`, `data-label` and `data-icon`. */
export function dress() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = words(node.dataset.text);
  for (const node of document.querySelectorAll("[data-icon]")) node.prepend(icon(node.dataset.icon));
  for (const node of document.querySelectorAll("[data-label]")) node.title = node.ariaLabel = words(node.dataset.label);
}
