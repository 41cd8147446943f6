package dev.docket.internal.projection.replay;

import dev.docket.internal.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The first item in which two decisions differ. A side that lacks the item has null. */
record DecisionDifference(
    String aspect, String rule, @Nullable JsonNode was, @Nullable JsonNode now) {
  private static final int MAX_CHARACTERS = 2_000;

  DecisionDifference {
    was = shortened(was);
    now = shortened(now);
  }

  private static @Nullable JsonNode shortened(@Nullable JsonNode item) {
    String text = item == null ? "" : Json.text(item);
    return text.codePointCount(0, text.length()) <= MAX_CHARACTERS
        ? item
        : Json.NODES.stringNode(
            text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS)) + "…");
  }
}
