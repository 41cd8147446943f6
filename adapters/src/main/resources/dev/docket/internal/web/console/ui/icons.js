import { svg } from "./dom.js";

/** @type {Record<string, string>} strokes on a grid of 16 */
const PATHS = {
  entity: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13",
  records: "M3.5 2h9v12h-9zM6 5.5h4M6 8h4M6 10.5h2",
  requests: "M3.5 2h9v12h-9zM6 8.5l1.5 1.5 3-3.5",
  replay: "M2.5 8a5.5 5.5 0 1 0 1.8-4.1L2.5 5.5M2.5 2.5v3h3",
  program: "M2 2.5h5v4H2zM9 9.5h5v4H9zM4.5 6.5v5H9",
  deployments: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  clusters: "M6 2h4v3.5H6zM2 10.5h4V14H2zM10 10.5h4V14h-4zM8 5.5V8M4 10.5V8h8v2.5",
  effects: "M14 2L2 6.5l5 2.5 2.5 5zM7 9l3-3",
  maintenance: "M2 4.5h6M11 4.5h3M2 11.5h3M8 11.5h6M8 3h3v3H8zM5 10h3v3H5z",
  schedules: "M2.5 3.5h11v10h-11zM2.5 6.5h11M5.5 2v2.5M10.5 2v2.5",
  subjects: "M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM3 13.5a5 4 0 0 1 10 0z",
  logs: "M2.5 3h11v4h-11zM2.5 9h11v4h-11zM5 5h.5M5 11h.5",
  good: "M3.5 8.5l3 3 6-7",
  bad: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  warn: "M8 3.5v5.5M8 12v.5",
  info: "M8 7v5.5M8 3.5V4",
  plus: "M8 3v10M3 8h10",
  filter: "M2.5 4h11M4.5 8h7M6.5 12h3",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 5v3l2 1.5",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5L14 14",
  menu: "M2 4h12M2 8h12M2 12h12",
  theme: "M13.5 9.5a5.7 5.7 0 0 1-7-7 5.7 5.7 0 1 0 7 7z",
  leave: "M6.5 2.5h-4v11h4M6 8h8M11 5l3 3-3 3",
  chart: "M2.5 13.5h11M4.5 11V8M8 11V3M11.5 11V6",
  download: "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  upload: "M8 10.5v-8M4.5 6L8 2.5 11.5 6M3 13.5h10",
  jobs: "M2.5 4l1 1 2-2M8 4h5.5M2.5 8l1 1 2-2M8 8h5.5M8 12h5.5",
  asc: "M8 13V3M4.5 6.5L8 3l3.5 3.5",
  desc: "M8 3v10M4.5 9.5L8 13l3.5-3.5",
};

/** @param {string} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
