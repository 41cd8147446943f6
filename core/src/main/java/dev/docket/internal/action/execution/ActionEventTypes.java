package dev.docket.internal.action.execution;

import dev.docket.internal.action.instance.Instance;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.log.EventTypes;
import java.util.List;

/** The stored events and snapshots of action records and instances. */
public final class ActionEventTypes implements EventTypes {
  @Override
  public List<Class<?>> types() {
    return List.of(
        ActionSeed.class,
        ActionJournal.class,
        ActionReceipt.class,
        InstanceEvent.Created.class,
        InstanceEvent.Changed.class,
        InstanceEvent.Deleted.class,
        InstanceEvent.Erased.class,
        Instance.Snapshot.class);
  }
}
