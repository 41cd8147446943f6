package dev.docket.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.action.ActionRecord;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.internal.request.AuditPaging;
import dev.docket.value.AnyValue;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Each version of one instance, newest first, under today's names. */
public record GetInstanceHistory(
    Actor actor, String entity, String id, @Nullable String after, int limit)
    implements Query<GetInstanceHistory.Page> {
  /**
   * A page of the history.
   *
   * @param migrations those that followed one of this page's versions, newest first
   * @param next the following page's {@code after}, and null on the last
   */
  public record Page(
      String entity,
      String id,
      List<Version> versions,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Migration> migrations,
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next) {
    public Page {
      migrations = Objects.requireNonNullElse(migrations, List.of());
    }
  }

  /**
   * What one deployment gave to the instance. It made no version.
   *
   * @param position from which {@code asOf} shows the values
   */
  public record Migration(long generation, Instant at, long position, List<MigratedValue> values) {}

  /**
   * A value that a deployment gave to a field.
   *
   * @param source the field's {@code migrate}, or else {@code conversion} or {@code freezeOn}
   */
  public record MigratedValue(String field, AnyValue value, String source) {}

  /**
   * What one command did to the instance.
   *
   * @param kind "created", "changed", "deleted" or "erased"
   * @param action under today's name, unless it is gone
   * @param recordedAs the name that the action had then, if that was another
   * @param at when it was decided
   * @param loggedAt when it entered the log, from which {@code asOf} shows the change
   * @param position the end of the record's unit of work, from which {@code asOf} shows the change
   */
  public record Version(
      long version,
      String kind,
      String recordId,
      String actor,
      String action,
      @Nullable String recordedAs,
      Instant at,
      Instant loggedAt,
      long position,
      List<Change> changes,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<ActionRecord.Evidence> evidence) {}

  /**
   * A stored field's change. An absent value is a JSON null.
   *
   * @param retired the field is gone, and has the name that it had then
   */
  public record Change(
      String field,
      AnyValue before,
      AnyValue after,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonSetter(nulls = Nulls.AS_EMPTY)
          boolean retired) {}

  public GetInstanceHistory {
    AuditPaging.requireLimit(limit);
  }
}
