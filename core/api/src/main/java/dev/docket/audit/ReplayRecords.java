package dev.docket.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.request.ContextClaims;
import dev.docket.value.AnyValue;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides the tenant's records again, and writes and sends nothing.
 *
 * @param records their ids, or null for all of them and the admissions
 * @param blueprint a program to decide them by in place of their own, as a JSON object or YAML text
 * @param since leaves out the records first attempted before it. Admissions need the whole log
 */
public record ReplayRecords(
    Actor actor,
    @Nullable List<String> records,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue blueprint,
    @Nullable Instant since)
    implements Query<ReplayReport> {
  public static final int MAX_RECORDS = 1_000;

  public ReplayRecords {
    if (records != null && records.size() > MAX_RECORDS) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "records may name at most " + MAX_RECORDS + ". Leave it out to replay all.");
    }
    if (records != null && since != null) {
      throw ErrorCode.REQUEST_INVALID.refusal("Give records or since, but not both.");
    }
  }

  public ReplayRecords(Actor actor, @Nullable List<String> records, @Nullable AnyValue blueprint) {
    this(actor, records, blueprint, null);
  }

  public static ReplayRecords all(Actor actor) {
    return new ReplayRecords(actor, null, null);
  }

  /** Reads {@code {records?, blueprint?, since?}}, in which null counts as absent. */
  public static ReplayRecords read(Actor actor, ObjectNode body) {
    if (!Set.of("records", "blueprint", "since", "context").containsAll(body.propertyNames())) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "The body may have only records, blueprint, since and context.");
    }
    ContextClaims.check(body.get("context"), actor);
    JsonNode blueprint = body.hasNonNull("blueprint") ? body.get("blueprint") : null;
    if (blueprint != null && !blueprint.isObject() && !blueprint.isString()) {
      throw ErrorCode.REQUEST_INVALID.refusal("blueprint must be a JSON object or YAML text.");
    }
    return new ReplayRecords(
        actor,
        body.hasNonNull("records") ? ids(body.path("records")) : null,
        AnyValue.ofNullable(blueprint),
        body.hasNonNull("since") ? time(body.path("since")) : null);
  }

  private static Instant time(JsonNode since) {
    try {
      return OffsetDateTime.parse(since.stringValue("")).toInstant();
    } catch (DateTimeParseException malformed) {
      throw ErrorCode.REQUEST_INVALID.refusal("since must be a time such as 2026-03-01T09:00:00Z.");
    }
  }

  private static List<String> ids(JsonNode records) {
    if (!records.isArray() || !records.valueStream().allMatch(JsonNode::isString)) {
      throw ErrorCode.REQUEST_INVALID.refusal("records must be a list of record ids.");
    }
    return records.valueStream().map(JsonNode::stringValue).toList();
  }
}
