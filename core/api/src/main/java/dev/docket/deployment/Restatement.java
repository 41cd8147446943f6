package dev.docket.deployment;

import java.util.List;

/**
 * The existing values of one field that a deployment changes, as its {@code restate: true} permits.
 *
 * @param ids the first few of their instances, from any tenant
 */
public record Restatement(String token, long count, List<String> ids) {
  public String render() {
    return token + ": " + DataConflict.describe(count, "restated value", ids);
  }
}
