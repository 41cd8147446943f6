package dev.docket.internal.projection.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.Status;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.Sha256;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * Computes the terms under which one tenant's records are indexed. Each term is a digest, so text
 * of any length fits the index. Entities are identified by their ids and actions by their keys, so
 * a rename loses nothing.
 */
record IndexTerms(String tenant) {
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

  UUID instance(int entityId, String id) {
    return of("instance " + entityId, UnicodeText.compose(id));
  }

  /**
   * The term for an instance whose values a record may hold, though it neither names nor changes
   * it.
   */
  UUID mention(int entityId, String id) {
    return of("mention " + entityId, UnicodeText.compose(id));
  }

  /** The term for a text in a refused record, which may not say whose values it holds. */
  UUID refusedText(String text) {
    return of("refused", CaseFolding.fold(text.strip()));
  }

  /** The term for the parts of migrations that give an instance values. */
  UUID migrated(int entityId, String id) {
    return of("migrated " + entityId, UnicodeText.compose(id));
  }

  UUID document(String sha256) {
    return of("document", sha256);
  }

  /** The term for an erasure that is not complete, in any tenant. */
  static UUID unfinishedErasure() {
    return new IndexTerms("").of("erasure", "");
  }

  /** The term for an action's full name, even one that the program does not have. */
  UUID action(Program program, String name) {
    String entity = entityOf(name);
    IdLayout.EntityIds ids = program.layout().entities().get(entity);
    return ids == null
        ? of("action", name)
        : of(
            "action " + ids.id(),
            "."
                + Renames.actionKey(
                    program,
                    ids.id(),
                    name.substring(Math.min(name.length(), entity.length() + 1))));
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
