// Runs in the chat's frame, before Chainlit's own bundle.
import { find } from "../dom.js";
import { followTheme } from "../preferences.js";
import { dress, language, words } from "../words.js";
import { followAgain, followFrom } from "./scrolling.js";
import { Turn } from "./turn.js";
import { Welcome } from "./welcome.js";

const COMPOSING = 229; // the keyCode of a key that an input method has taken
const cards = new WeakMap();

window.global = window; // Chainlit's bundle expects it
Object.defineProperty(navigator, "language", { value: language === "en" ? "en-US" : language }); // and takes its words by this
followTheme();
dress();
document.documentElement.style.setProperty("--thinking", JSON.stringify(words("story.waiting")));

/** Called by Card.jsx with each new state of a card. */
window.drawCard = (node, props, callAction) => {
  if (!cards.has(node)) {
    const card = new (props.starters ? Welcome : Turn)((name, payload) => {
      callAction({ name, payload });
      find("#chat-input").focus({ preventScroll: true });
    });
    cards.set(node, card);
    node.append(card.node);
    find("#chat-submit")?.setAttribute("aria-label", words("chat.send"));
    followFrom(node);
    followAgain();
  }
  cards.get(node).draw(props);
};

addEventListener("keydown", (key) => {
  // Safari ends the composition before it reports the Enter that confirmed it, and Chainlit would then send.
  if (key.isComposing || key.keyCode === COMPOSING) key.stopPropagation();
  else if (key.key === "Escape") parent.dispatchEvent(new Event("halt"));
}, { capture: true });
