// The system's light or dark, unless the user has chosen the other.

const THEME = "docket.theme";
const systemIsDark = () => matchMedia("(prefers-color-scheme: dark)").matches;

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? "system";
}

export function switchTheme() {
  if (localStorage.getItem(THEME) === (systemIsDark() ? "light" : "dark")) {
    localStorage.removeItem(THEME);
  } else {
    localStorage.setItem(THEME, systemIsDark() ? "light" : "dark");
  }
  applyTheme();
}
