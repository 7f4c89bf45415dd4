// Python, coloured, and a box to edit it in.
import { element } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";

const KEYWORDS = "and as break continue def elif else except finally for from if import in is lambda not or pass raise return try while with";
const TOKEN = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<string>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)/,
    new RegExp(`\\b(?<keyword>${KEYWORDS.replaceAll(" ", "|")})\\b`),
    /\b(?<number>\d+\.?\d*|True|False|None)\b/,
    /\b(?<call>\w+)(?=\()/,
  ].map((pattern) => pattern.source).join("|"),
  "g",
);

export function highlighted(program) {
  const pieces = [];
  let end = 0;
  for (const match of program.matchAll(TOKEN)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    pieces.push(program.slice(end, match.index), element(`span.py-${kind}`, {}, match[0]));
    end = match.index + match[0].length;
  }
  return element("pre.program", {}, element("code", {}, pieces, program.slice(end)));
}

/** A program; with `run`, one that can be edited and run again. */
export function listing(program, run) {
  const box = element("div.listing", {}, highlighted(program.trimEnd()));
  const edit = element("button.button.quiet.edit", { title: words("story.edit"), "aria-label": words("story.edit") }, icon("edit"));
  edit.onclick = () => {
    const close = () => {
      form.replaceWith(box);
      edit.focus();
    };
    const form = editor(program.trimEnd(), run, close);
    box.replaceWith(form);
    form.querySelector("textarea").focus();
  };
  if (run) box.append(edit);
  return box;
}

function editor(program, run, close) {
  const rows = program.split("\n").length + 1;
  const text = element("textarea.program", { rows, spellcheck: "false", "aria-label": words("story.program") }, program);
  const submit = () => {
    run(text.value);
    close();
  };
  text.addEventListener("keydown", (key) => key.key === "Enter" && (key.ctrlKey || key.metaKey) && submit());
  return element("div.editor", {}, text, element("div.buttons", {},
    element("button.button.primary", { onclick: submit }, icon("play"), words("story.run")),
    element("button.button", { onclick: close }, words("story.cancel")),
  ));
}
