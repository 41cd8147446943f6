package dev.docket.maintenance;

import dev.docket.api.Command;
import dev.docket.identity.Actor;
import java.util.List;

/** Fills projections again from the log: those named, or all if none is. */
public record StartRebuild(Actor actor, List<String> projections) implements Command<Job> {}
