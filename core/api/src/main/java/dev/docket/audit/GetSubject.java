package dev.docket.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.internal.request.AuditPaging;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything personal that is held about one subject: what an erasure would take away. */
public record GetSubject(Actor actor, String entity, String id, @Nullable String after, int limit)
    implements Query<GetSubject.Report> {
  /** Each page reads all of the subject's records, so a whole report is best read in few pages. */
  public static final int MAX_LIMIT = 10_000;

  /**
   * One page of the report.
   *
   * @param erasedAt when the subject was last erased
   * @param instances those that hold its values now. Only the first page has them
   * @param records those that hold its values, oldest first
   * @param next the following page's {@code after}, and null on the last
   */
  public record Report(
      String entity,
      String id,
      boolean deleted,
      @Nullable Instant erasedAt,
      List<Holder> instances,
      List<Mention> records,
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next) {}

  /** An instance, with the subject's values by field. */
  public record Holder(String entity, String id, Values values) {}

  /** The subject's values in one record, or in a migration, which has no {@code recordId}. */
  public record Mention(@Nullable String recordId, long position, Instant at, List<Value> values) {}

  /**
   * A personal value. A document is given by its SHA-256.
   *
   * @param place {@code entity/id/field}, or a path that starts with {@code input}, {@code output},
   *     {@code event}, {@code effect}, {@code evidence} or {@code check}
   */
  public record Value(String place, AnyValue value) {}

  public GetSubject {
    AuditPaging.requireLimit(limit, MAX_LIMIT);
  }
}
