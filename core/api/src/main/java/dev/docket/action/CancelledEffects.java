package dev.docket.action;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished effects of one name that an erasure ends for good, since they carry its subject's
 * values.
 *
 * @param effectIds for an auditor or an operator. A plan has none for the request's own effects
 */
public record CancelledEffects(String name, int count, @Nullable List<String> effectIds) {}
