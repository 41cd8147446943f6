package dev.docket.internal.projection.personal;

import dev.docket.audit.GetSubject;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The events of one record and its effects, or one event of a migration, without a subject's
 * values.
 *
 * @param recordId null for a migration
 * @param payloads the new payload of each event that changes, by position
 * @param effects the ids of the effects whose plans or events change
 * @param values what is taken out
 */
public record Redaction(
    @Nullable String recordId,
    SortedMap<Long, Object> payloads,
    Set<String> effects,
    List<GetSubject.Value> values) {}
