import { t } from "../ui/messages.js";
import { labelled } from "../ui/parts.js";
import { contentOf, fileInput } from "./file-input.js";

const MAX_BYTES = 4 * 1024 * 1024;

/** Takes a program in one file, as the text that the protocol expects. */
export function programFile() {
  const input = fileInput(".yaml,.yml,.json");
  async function read() {
    const file = input.files?.[0];
    if (file && file.size > MAX_BYTES) {
      throw new Error(t("A program is at most 4 MiB."));
    }
    return file && new TextDecoder().decode(await contentOf(file));
  }
  const chosen = () => Boolean(input.files?.length);
  const element = labelled(t("Program file"), input, t("One YAML or JSON file."));
  return { element, chosen, read };
}
