package dev.docket.file;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.query.AsOf;
import org.jspecify.annotations.Nullable;

/**
 * The file in one field of one row, for an actor to whom the projection shows both. Refuses with
 * {@code NOT_FOUND} if it shows no such row, or the field has no value.
 */
public record FetchFile(
    Actor actor, String entity, String projection, String id, String field, @Nullable AsOf asOf)
    implements Query<FileContent> {
  public FetchFile(Actor actor, String entity, String projection, String id, String field) {
    this(actor, entity, projection, id, field, null);
  }
}
