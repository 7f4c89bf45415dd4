// The language and the theme, which belong to the browser and are shared by its tabs and frames.

export const preference = (name) => storage()?.getItem(`armchat.${name}`) ?? null;

export function prefer(name, value) {
  storage()?.setItem(`armchat.${name}`, value);
  applyTheme();
}

export function followTheme() {
  applyTheme();
  addEventListener("storage", applyTheme);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme);
}

function applyTheme() {
  const chosen = preference("theme") ?? "system";
  const isDark = chosen === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : chosen === "dark";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  dispatchEvent(new Event("themechange"));
}

function storage() {
  try {
    return localStorage;
  } catch {
    return null; // an exported trace may be opened in a sandboxed frame
  }
}
