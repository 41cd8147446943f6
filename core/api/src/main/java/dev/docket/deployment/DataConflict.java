package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a program would lose, change or make invalid.
 *
 * @param kind what is counted: {@link #INSTANCE} or {@link #EFFECT}
 * @param ids the first few of them, from any tenant
 * @param log the one that holds them, if there are several
 */
public record DataConflict(
    String token,
    String message,
    String kind,
    long count,
    List<String> ids,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String log) {
  public static final int MAX_IDS = 10;

  /** The limit for instances that cannot be migrated, each of which someone must look at. */
  public static final int MAX_MIGRATION_IDS = 1_000;

  public static final String INSTANCE = "instance";
  public static final String EFFECT = "effect";

  public DataConflict(String token, String message, String kind, long count, List<String> ids) {
    this(token, message, kind, count, ids, null);
  }

  public String render() {
    return token + ": " + message + " (" + describe(count, kind, ids) + ")";
  }

  static String describe(long count, String noun, List<String> ids) {
    return count
        + " "
        + noun
        + (count == 1 ? ": " : "s: ")
        + ids.stream().limit(MAX_IDS).map(Json::text).collect(Collectors.joining(", "))
        + (count > Math.min(MAX_IDS, ids.size()) ? ", …" : "");
  }
}
