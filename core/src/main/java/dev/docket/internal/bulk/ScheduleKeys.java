package dev.docket.internal.bulk;

import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import java.time.Instant;
import java.util.Optional;

/** Identifies a schedule across programs, by its module's first name and its own. */
public final class ScheduleKeys {

  private ScheduleKeys() {}

  public static String of(Program program, Schedule schedule) {
    return Renames.moduleKey(program, schedule.module()) + "." + schedule.name();
  }

  public static Optional<Schedule> find(Program program, String key) {
    return program.blueprint().schedules().values().stream()
        .filter(schedule -> of(program, schedule).equals(key))
        .findFirst();
  }

  /** The later program's schedule with this key, if it sends what the earlier action has become. */
  public static Optional<Schedule> successor(Renames renames, String key, String action) {
    Optional<String> renamed = renames.action(action).map(ActionDeclaration::name);
    return find(renames.to(), key).filter(is -> renamed.equals(Optional.of(is.call().action())));
  }

  public static JobEvent.Firing firing(Program program, Schedule schedule, Instant at) {
    return new JobEvent.Firing(of(program, schedule), schedule.token(), at);
  }
}
