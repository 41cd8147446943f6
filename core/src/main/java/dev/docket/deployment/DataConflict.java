package dev.docket.deployment;

import dev.docket.json.Json;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Stored instances that a program would lose or make invalid.
 *
 * @param ids the first few of them, from any tenant
 */
public record DataConflict(String token, String message, long count, List<String> ids) {
  public static final int MAX_IDS = 10;

  public String render() {
    return token
        + ": "
        + message
        + " ("
        + count
        + (count == 1 ? " instance: " : " instances: ")
        + ids.stream().map(Json::text).collect(Collectors.joining(", "))
        + (count > ids.size() ? ", …)" : ")");
  }
}
