package dev.docket.deployment;

import dev.docket.internal.json.Json;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a program would lose, change or make invalid.
 *
 * @param kind what is counted: {@link #INSTANCE} or {@link #EFFECT}
 * @param ids the first few of them, from any tenant
 */
public record DataConflict(
    String token, String message, String kind, long count, List<String> ids) {
  public static final int MAX_IDS = 10;
  public static final String INSTANCE = "instance";
  public static final String EFFECT = "effect";

  public String render() {
    return token + ": " + message + " (" + describe(count, kind, ids) + ")";
  }

  static String describe(long count, String noun, List<String> ids) {
    return count
        + " "
        + noun
        + (count == 1 ? ": " : "s: ")
        + ids.stream().map(Json::text).collect(Collectors.joining(", "))
        + (count > ids.size() ? ", …" : "");
  }
}
