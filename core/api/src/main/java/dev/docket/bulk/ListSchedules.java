package dev.docket.bulk;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The program's schedules, each with its last job in the caller's tenant. For operators and
 * auditors.
 */
public record ListSchedules(Actor actor) implements Query<ListSchedules.Answer> {

  /** In order of name. */
  public record Answer(List<Entry> schedules) {}

  /**
   * One schedule.
   *
   * @param name {@code module.name}
   * @param lastAt its last firing, whether or not that selected anything
   * @param nextAt its next firing, which is in the past while one is overdue
   */
  public record Entry(
      String name,
      String cron,
      String timeZone,
      String action,
      @Nullable Instant lastAt,
      Instant nextAt,
      @Nullable BulkJob lastJob) {}
}
