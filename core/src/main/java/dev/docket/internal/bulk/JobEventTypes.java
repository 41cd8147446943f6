package dev.docket.internal.bulk;

import dev.docket.internal.log.EventTypes;
import java.util.List;

/** The stored events and snapshots of jobs and schedules. */
public final class JobEventTypes implements EventTypes {

  @Override
  public List<Class<?>> types() {
    return List.of(
        JobEvent.Started.class,
        JobEvent.Advanced.class,
        JobEvent.Ended.class,
        JobEvent.Resumed.class,
        JobState.class,
        ScheduleFirings.Fired.class,
        ScheduleFirings.Snapshot.class);
  }
}
