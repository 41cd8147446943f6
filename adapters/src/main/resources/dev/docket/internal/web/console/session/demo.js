import { BASE } from "../protocol/http.js";
import { t } from "../ui/messages.js";
import { useVisitors } from "./session.js";

export const demoPass = () => /^#demo=(\w+)$/.exec(location.hash)?.[1];

/** Trades the pass in a demo's link for its tokens. No other server has the route. */
export async function enterDemo() {
  const pass = demoPass();
  if (!pass) {
    return;
  }
  history.replaceState(null, "", location.pathname);
  const response = await fetch(new URL("demo/visitors", BASE), {
    method: "POST",
    headers: { Authorization: `Bearer ${pass}` },
  });
  if (!response.ok) {
    throw new Error(t("That link does not belong to a demo that is running here."));
  }
  useVisitors(await response.json());
}
