import { noteRevision, parse, send } from "./http.js";

const MAX_PAUSE_MS = 30_000;

/**
 * Reports each new answer of a query until the signal aborts, and connects again after any failure.
 * A listener that fails counts as one, and answers that come while it is busy may be skipped.
 * A hidden tab gives up its connection, since a browser has only six for a server.
 * @param {QueryRequest} request
 * @param {AbortSignal} signal
 * @param {{answered: (answer: QueryRecord) => unknown, lost: () => void}} listener
 */
export async function follow(request, signal, { answered, lost }) {
  let pauseMs = 500;
  while (!signal.aborted) {
    const turn = new AbortController();
    const ended = AbortSignal.any([signal, turn.signal]);
    document.addEventListener("visibilitychange", () => turn.abort(), { signal: ended });
    if (!document.hidden) {
      await readAnswers(request, ended, async (answer) => {
        await answered(noteRevision(answer));
        pauseMs = 500;
      }).catch(() => {});
      if (!ended.aborted) {
        lost();
        setTimeout(() => turn.abort(), pauseMs);
        pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS);
      }
    }
    await new Promise((resolve) => (ended.aborted ? resolve(null) : (ended.onabort = resolve)));
  }
}

/**
 * @param {QueryRequest} request
 * @param {AbortSignal} signal
 * @param {(answer: QueryRecord) => Promise<void>} answered
 */
async function readAnswers(request, signal, answered) {
  const { body } = await send("query/live", JSON.stringify(request), { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop() ?? "";
    const data = events
      .flatMap((event) => /^event: ?answer\ndata: ?(.*)$/s.exec(event)?.[1] ?? [])
      .at(-1);
    if (data) {
      await answered(parse(data));
    }
  }
}
