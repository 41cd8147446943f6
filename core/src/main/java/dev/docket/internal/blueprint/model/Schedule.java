package dev.docket.internal.blueprint.model;

/**
 * An action that {@code docket:system} sends, at each firing, to every instance that meets a
 * condition.
 *
 * @param token {@code module.name}
 * @param call has no id
 * @param selection a projection of the action's entity that has the {@code where}, and no fields
 * @param runsAllMissed whether every missed firing runs, or only the latest
 */
public record Schedule(
    String token,
    String module,
    String name,
    Cron cron,
    ActionCall call,
    Projection selection,
    boolean runsAllMissed) {}
