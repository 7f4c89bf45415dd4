// Notes over the table: the model's download, and commands that were refused.
import { find } from "../dom.js";
import { words } from "../words.js";

const NOTICE_TIME = 6000; // ms
let noticeTimer;

export function showReadiness({ state, text, done, total }) {
  const banner = find("#readiness");
  const [title, size, bar] = banner.children;
  const megabytes = (bytes) => Math.round(bytes / 1e6);
  banner.hidden = state === "ready";
  banner.classList.toggle("bad", state === "failed");
  title.textContent = state.endsWith("loading") ? words(`model.${state}`) : text;
  size.textContent = words("model.size", { done: megabytes(done), total: megabytes(total) });
  size.hidden = bar.hidden = state !== "downloading";
  if (total) bar.value = done / total;
}

export function showNotice({ text }) {
  const banner = find("#notice");
  // An open drawer covers the table.
  (find("dialog[open]") ?? find(".banners")).append(banner);
  Object.assign(banner, { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (banner.hidden = true), NOTICE_TIME);
}
