package dev.docket.internal.projection.personal;

import dev.docket.error.Problem;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.projection.personal.Source.Instance;
import dev.docket.internal.projection.personal.Source.Members;
import dev.docket.internal.projection.personal.Source.Sent;
import dev.docket.internal.projection.personal.Source.Verbatim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * One of the commands in an attempt's seed, with its payload as sources.
 *
 * @param index its place in the request, which an abridged seed does not keep
 * @param action null if the program has none of its name
 * @param self null if it has no id, or its action names no entity
 * @param malformed the values that no input takes
 */
record SentCommand(
    int index,
    Submission.Command command,
    @Nullable ActionDeclaration action,
    @Nullable Instance self,
    Members input,
    List<Sent> malformed) {
  /** In the order of the seed. */
  static List<SentCommand> all(Attempt attempt, EffectiveBlueprint program) {
    Submission request = attempt.seed().request();
    ActionJournal journal = attempt.journal();
    List<SentCommand> all = new ArrayList<>();
    for (Submission.Command command : request.commands()) {
      boolean outlined = journal.abridged() != null && all.size() == request.commands().size() - 1;
      int index = outlined ? refusedIndex(attempt) : all.size();
      int result = outlined ? -1 : index - request.first();
      String id =
          result >= 0 && result < journal.results().size()
              ? journal.results().get(result).id()
              : command.id();
      String name = ActionAliases.normalise(program, command.action());
      ActionDeclaration action = program.actions().get(name);
      String entity = Stream.of(name.split("\\.", 3)).limit(2).collect(Collectors.joining("."));
      List<Sent> malformed = new ArrayList<>();
      Members input =
          members(
              action == null ? Map.of() : action.inputs(),
              command.payload(),
              new Sent(index, JsonPointer.empty()),
              malformed);
      all.add(
          new SentCommand(
              index,
              command,
              action,
              id == null || !program.entities().containsKey(entity)
                  ? null
                  : new Instance(entity, id),
              input,
              malformed));
    }
    return all;
  }

  /** The index of the command that was refused, or -1. */
  static int refusedIndex(Attempt attempt) {
    Problem error = attempt.journal().error();
    return error == null ? -1 : error.command().orElse(attempt.seed().request().first());
  }

  private static Members members(
      Map<String, Input> inputs, JsonNode object, Sent place, List<Sent> malformed) {
    Map<String, Set<Source>> members = new HashMap<>();
    object.forEachEntry(
        (name, value) -> {
          var inner = new Sent(place.command(), place.path().appendProperty(name));
          Input input = inputs.get(name);
          if (input == null) {
            malformed.add(inner);
          } else {
            members.put(name, sources(input.type(), value, inner, malformed));
          }
        });
    return new Members(members);
  }

  private static Set<Source> sources(
      FieldType type, JsonNode value, Sent place, List<Sent> malformed) {
    if (type instanceof FieldType.Ref ref && value.isString()) {
      return Set.of(new Instance(ref.to(), value.stringValue()));
    }
    if (type instanceof FieldType.RowOf row && value.isObject()) {
      return Set.of(members(row.fields(), value, place, malformed));
    }
    if (type instanceof FieldType.ListOf list && value.isArray()) {
      Set<Source> items = new LinkedHashSet<>();
      for (int index = 0; index < value.size(); index++) {
        items.addAll(
            sources(
                list.item(),
                value.get(index),
                new Sent(place.command(), place.path().appendIndex(index)),
                malformed));
      }
      return items;
    }
    if ((value.isContainer() && !(type instanceof FieldType.File && value.has("sha256")))
        || !(type.valueType() instanceof ValueType.Scalar || type instanceof FieldType.File)) {
      malformed.add(place);
    }
    return Set.of(new Verbatim(place, value));
  }
}
