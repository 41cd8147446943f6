package dev.docket.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.Status;
import dev.docket.deployment.Layout;
import dev.docket.deployment.Program;
import dev.docket.expression.UnicodeText;
import dev.docket.json.Sha256;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * What one tenant's records can be found by. Each term is a digest, so text of any length fits the
 * index, and entities go by their ids, so a rename loses nothing.
 */
record Terms(String tenant) {
  UUID any() {
    return of("any", "");
  }

  UUID actor(String id) {
    return of("actor", id);
  }

  UUID status(Status status) {
    return of("status", status.name());
  }

  UUID correlation(String id) {
    return of("correlation", id);
  }

  UUID causation(String id) {
    return of("causation", id);
  }

  /** Finds the first attempt of a record that a later one may resume. */
  UUID resumable(String recordId) {
    return of("resumable", recordId);
  }

  UUID instance(int entityId, String id) {
    return of("instance " + entityId, UnicodeText.compose(id));
  }

  /** An action's full name, as the program knows it or as a caller misspelt it. */
  UUID action(Program program, String name) {
    String entity = entityOf(name);
    Layout.EntityIds ids = program.layout().entities().get(entity);
    return ids == null
        ? of("action", name)
        : of("action " + ids.id(), name.substring(entity.length()));
  }

  /** The {@code module.entity} that an action's name starts with. */
  static String entityOf(String action) {
    int end = action.indexOf('.', action.indexOf('.') + 1);
    return end < 0 ? action : action.substring(0, end);
  }

  private UUID of(String kind, String value) {
    var digest = ByteBuffer.wrap(Sha256.of((tenant + "\0" + kind + "\0" + value).getBytes(UTF_8)));
    return new UUID(digest.getLong(), digest.getLong());
  }
}
