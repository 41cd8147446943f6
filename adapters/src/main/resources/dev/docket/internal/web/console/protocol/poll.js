import { problemOf } from "./http.js";

const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = 2000;

/**
 * Asks again and again until `answered` returns true or the signal aborts. A lost answer says
 * nothing about the work, so only a refusal ends it early, and that is thrown.
 * @template Answer
 * @param {() => Promise<Answer>} ask
 * @param {AbortSignal} signal
 * @param {{answered: (answer: Answer) => boolean, lost?: () => void}} listener
 */
export async function poll(ask, signal, { answered, lost }) {
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (signal.aborted) {
      return;
    }
    const answer = await ask().catch((failure) => {
      const { retryable, status = 500 } = problemOf(failure);
      if (!retryable && status < 500) {
        throw failure;
      }
    });
    if (answer === undefined) {
      lost?.();
    } else if (signal.aborted || answered(answer)) {
      return;
    }
  }
}
