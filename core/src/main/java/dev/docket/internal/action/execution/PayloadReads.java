package dev.docket.internal.action.execution;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.ExpectedReads;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Guesses a request's reads from its payloads, taking each input for the field of its name. */
final class PayloadReads implements ExpectedReads {
  private final Program program;
  private final PreparedRequest request;
  private final LanguageVersion language;
  private final NamedInstances named;

  PayloadReads(Program program, PreparedRequest request, LanguageVersion language) {
    this.program = program;
    this.request = request;
    this.language = language;
    named = new NamedInstances(program, List.of(request));
  }

  @Override
  public List<String> ids(String entity) {
    int entityId = program.codec(program.blueprint().entity(entity)).id();
    return named.all().stream()
        .filter(instance -> instance.entityId() == entityId)
        .map(InstanceStream::id)
        .toList();
  }

  @Override
  public List<String> digests(Entity entity, UniqueKey key) {
    List<String> digests = new ArrayList<>();
    for (Submission.Command command : request.commands()) {
      ActionDeclaration action = program.blueprint().actions().get(command.action());
      if (action != null && action.entity().equals(entity.name())) {
        String digest = digest(entity, key, command.payload());
        if (digest != null) {
          digests.add(digest);
        }
      }
    }
    return digests;
  }

  private @Nullable String digest(Entity entity, UniqueKey key, JsonNode payload) {
    @Nullable Object[] values = new Object[entity.fields().size()];
    for (String name : key.fields()) {
      Field field = entity.field(name);
      if (!payload.hasNonNull(name)) {
        return null;
      }
      try {
        values[field.slot()] = FieldValues.parse(field.type(), payload.path(name));
      } catch (InvalidValue refusedLater) {
        return null;
      }
    }
    return UniqueKeyDigest.digest(new Row(entity, "", 0, 0, false, values), key, language);
  }
}
