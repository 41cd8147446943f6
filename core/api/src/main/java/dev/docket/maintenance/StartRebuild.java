package dev.docket.maintenance;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;
import java.util.List;

/** Rebuilds the named projections from the log, or all of them if none is named. */
public record StartRebuild(Actor actor, List<String> projections) implements AdminCommand<Job> {}
