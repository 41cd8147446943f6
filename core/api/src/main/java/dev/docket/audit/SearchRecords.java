package dev.docket.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.internal.request.AuditPaging;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tenant's records that pass a filter, newest first. Anyone but an auditor may list only their
 * own, and narrow them only by status and time.
 */
public record SearchRecords(Actor actor, RecordFilter filter, @Nullable String after, int limit)
    implements Query<SearchRecords.Page> {
  /** {@code next} is the following page's {@code after}, and null on the last. */
  public record Page(
      List<RecordSummary> records,
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next) {}

  public SearchRecords {
    AuditPaging.requireLimit(limit);
  }
}
