import { fill, h } from "../ui/dom.js";
import { isNumeric } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { labelled, select } from "../ui/parts.js";
import { later } from "../ui/region.js";

/** @import { Cell } from "../work/cells.js" */

const HEIGHT = 260;
const LABEL_WIDTH = 90;
const CHARACTER_WIDTH = 7;

/** These have enough contrast on both the light and the dark page. */
const [BAR, AXIS, GRID] = ["#4a74d6", "#737f94", "#737f9433"];

/**
 * A bar for each group. Only a bar's height is a double: the table below has the exact values.
 * @param {ProjectionEntry} view
 * @param {AbortSignal} signal
 * @returns {((rows: Row[], columns: Cell[]) => HTMLElement) | undefined}
 */
export function barChart({ fields, groupedBy = [] }, signal) {
  const isKey = (/** @type {{name: string}} */ { name }) =>
    groupedBy.some((key) => key.name === name);
  const measures = fields.filter((field) => isNumeric(field) && !isKey(field));
  if (groupedBy.length === 0 || measures.length === 0) {
    return undefined;
  }
  const measure = select(measures.map(({ name, label }) => [name, label]));
  measure.dataset.keep = "measure";
  const plot = h("div", { role: "img" });
  /** @type {{label: string, row: Row}[]} */
  let groups = [];
  let draw = () => {};

  const figure = later(async () => {
    const { default: Plot } = await import("../lib/uplot.js");
    /** @type {InstanceType<typeof Plot> | undefined} */
    let chart;
    draw = () => {
      chart?.destroy();
      fill(plot);
      plot.ariaLabel = t("A bar chart of {measure}. The table below has its values.", {
        measure: measures[measure.selectedIndex]?.label ?? "",
      });
      const heights = groups.map(({ row }) =>
        row[measure.value] == null ? null : Number(row[measure.value]),
      );
      const bars = Plot.paths.bars({ size: [0.7, 80] });
      const labels = groups.map(({ label }) => label);
      chart = new Plot(
        options(labels, plot.clientWidth, bars),
        [[...groups.keys()], heights],
        plot,
      );
    };
    const resizing = new ResizeObserver(() => plot.clientWidth && requestAnimationFrame(draw));
    resizing.observe(plot);
    signal.addEventListener("abort", () => {
      resizing.disconnect();
      chart?.destroy();
    });
    measure.addEventListener("change", draw);
    return [measures.length > 1 && labelled(t("Chart"), measure), plot];
  });
  figure.classList.add("chart", "padded");

  return (rows, columns) => {
    const label = (/** @type {Row} */ row) =>
      columns.filter(isKey).map((cell) => h("span", {}, cell.draw(row)).textContent);
    groups = rows.map((row) => ({ row, label: label(row).join("\n") }));
    requestAnimationFrame(() => draw());
    return figure;
  };
}

/**
 * @param {string[]} labels
 * @param {number} width
 * @param {unknown} bars
 */
function options(labels, width, bars) {
  const step = Math.ceil((labels.length * LABEL_WIDTH) / Math.max(width, 1));
  const ticks = [...labels.keys()].filter((index) => index % step === 0);
  const room = Math.floor(((width - LABEL_WIDTH) * step) / labels.length / CHARACTER_WIDTH);
  const fitted = (/** @type {string} */ line) =>
    line.length > room ? `${line.slice(0, room - 1)}…` : line;
  return {
    width,
    height: HEIGHT,
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: () => [-0.5, labels.length - 0.5] },
      /** @type {{range: (plot: unknown, min: number, max: number) => number[]}} */
      y: {
        range: (_, min, max) => [
          Math.min(0, min * 1.05),
          Math.max(0, max * 1.05) || (min < 0 ? 0 : 1),
        ],
      },
    },
    axes: [
      {
        stroke: AXIS,
        grid: { show: false },
        ticks: { show: false },
        splits: () => ticks,
        values: () => ticks.map((index) => labels[index]?.split("\n").map(fitted).join("\n")),
      },
      {
        stroke: AXIS,
        grid: { stroke: GRID, width: 1 },
        ticks: { show: false },
        /** @type {(plot: unknown, values: string[] | null) => number} */
        size: (_, values) =>
          20 + CHARACTER_WIDTH * Math.max(1, ...(values ?? []).map(({ length }) => length)),
      },
    ],
    series: [{}, { fill: BAR, paths: bars, points: { show: false } }],
  };
}
