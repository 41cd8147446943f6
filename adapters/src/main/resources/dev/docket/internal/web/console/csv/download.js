import { parse, problemOf, send } from "../protocol/http.js";
import { keyLabel } from "../reports/keys.js";
import { isNumeric, plain } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/messages.js";
import { button } from "../ui/parts.js";
import { saveContent } from "../ui/save.js";
import { toast } from "../ui/toast.js";
import { textCell } from "./format.js";

const MAX_ROWS = 100_000;

/**
 * Saves every page of a list as it is at one moment.
 * @param {ProjectionEntry} view
 * @param {() => Partial<QueryRequest>} request
 */
export function downloadButton(view, request) {
  const { entity, projection, label } = view;
  const fields = view.fields
    .filter(({ name }) => name !== "version")
    .map((field) => ({ ...field, view }));
  const start = button([icon("download"), t("Download CSV")], async () => {
    if (start.ariaBusy) {
      return;
    }
    start.ariaBusy = "true";
    try {
      const { sort, ...narrowed } = request();
      const body = {
        entity,
        projection,
        page: { limit: 1000 },
        sort: sort?.length ? sort : undefined,
        ...narrowed,
      };
      const answer = await send(`query/export?rows=${MAX_ROWS}`, JSON.stringify(body));
      /** @type {QueryRecord[]} */
      const pages = (await answer.text()).trim().split("\n").map(parse);
      if (pages.at(-1)?.page.next) {
        throw new Error(
          t("At most {count} rows can be downloaded. Add a filter.", { count: MAX_ROWS }),
        );
      }
      const lines = [
        fields.map((field) => textCell(field.label)),
        ...pages
          .flatMap(({ rows }) => rows)
          .map((row) => fields.map((field) => cell(field, row[field.name]))),
      ];
      // Without the byte-order mark, Excel does not read UTF-8.
      saveContent(["\ufeff", ...lines.map((cells) => `${cells.join(",")}\r\n`)], `${label}.csv`);
    } catch (failure) {
      toast("bad", problemOf(failure).message);
    } finally {
      start.ariaBusy = null;
    }
  });
  return start;
}

/**
 * @param {Shown} field
 * @param {Json | undefined} value
 */
function cell(field, value) {
  if (value == null) {
    return "";
  }
  if (field.type === "file") {
    return textCell(/** @type {FileValue} */ (value).name);
  }
  if (isNumeric(field)) {
    const band = keyLabel(field, value);
    // Another zero keeps 1.234 from being read as a thousand.
    return band ? textCell(band) : plain(value).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, "$&0");
  }
  return textCell(plain(value));
}
