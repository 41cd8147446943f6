package dev.docket.internal.blueprint.symbol;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.InputSymbol;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads each {@code personal} of a program, and finds the entities that can be subjects. */
final class PersonalMarkReader {
  private final Map<String, Set<String>> values = new TreeMap<>();
  private final Map<String, Set<String>> retired = new TreeMap<>();
  private final Set<String> keptEvidence = new TreeSet<>();
  private final Set<String> subjects = new HashSet<>();

  PersonalMarks.Declared declared() {
    return new PersonalMarks.Declared(
        Collections.unmodifiableMap(values),
        Collections.unmodifiableMap(retired),
        Collections.unmodifiableSet(keptEvidence));
  }

  boolean canBeSubject(EntitySymbol entity) {
    return subjects.contains(entity.name());
  }

  void readFields(EntitySymbol entity) {
    for (FieldSymbol field : entity.fields().values()) {
      read(field.declared(), entity, Map.of())
          .ifPresent(subject -> values.put(field.declared().token(), subject));
    }
  }

  void readRetired(EntitySymbol entity, Declaration field) {
    read(field, entity, Map.of())
        .ifPresent(subject -> retired.put(entity.name() + "." + field.name(), subject));
  }

  void readAction(ActionSymbol action) {
    Map<String, @Nullable FieldType> siblings = new HashMap<>();
    action.inputs().forEach((name, input) -> siblings.put(name, input.type()));
    for (InputSymbol input : action.inputs().values()) {
      if (input.declared().grammar() == Grammar.INPUT) {
        readInput(input.declared(), input.type(), action.entity(), siblings);
      }
    }
    action.declared().children("evidence").stream()
        .filter(evidence -> !evidence.flag("personal", true))
        .forEach(evidence -> keptEvidence.add(evidence.token()));
  }

  private void readInput(
      Declaration input,
      @Nullable FieldType type,
      EntitySymbol entity,
      Map<String, @Nullable FieldType> siblings) {
    Optional<Set<String>> subject = read(input, entity, siblings);
    subject.ifPresent(found -> values.put(input.token(), found));
    Declaration item = input;
    FieldType inner = type;
    while (inner instanceof FieldType.ListOf list) {
      item = requireNonNull(item.onlyChild("of"));
      inner = list.item();
    }
    if (inner instanceof FieldType.Ref && subject.isPresent()) {
      input.forbid("does not apply to a ref, since ids are never erased", "personal");
    } else if (inner instanceof FieldType.RowOf row) {
      Map<String, @Nullable FieldType> inScope = new HashMap<>(siblings);
      row.fields().forEach((name, member) -> inScope.put(name, member.type()));
      item.children("fields")
          .forEach(member -> readInput(member, inScope.get(member.name()), entity, inScope));
    }
  }

  /** {@code inputs} are those that may be named in place of a field. */
  private Optional<Set<String>> read(
      Declaration declared, EntitySymbol entity, Map<String, @Nullable FieldType> inputs) {
    JsonNode mark = declared.value("personal");
    if (mark == null || (mark.isBoolean() && !mark.booleanValue())) {
      return Optional.empty();
    }
    if (mark.isBoolean()) {
      subjects.add(entity.name());
      return Optional.of(Set.of(PersonalMarks.SELF));
    }
    String name = mark.stringValue();
    FieldSymbol field = inputs.containsKey(name) ? null : entity.fields().get(name);
    if ((field == null ? inputs.get(name) : field.type()) instanceof FieldType.Ref ref) {
      subjects.add(ref.to());
      if (field != null && !field.isRequired()) {
        subjects.add(
            entity.name()); // Until the ref names someone, the values are the instance's own.
      }
      return Optional.of(Set.of(name));
    }
    if (field == null && !inputs.containsKey(name)) {
      declared.reportUnknown(
          requireNonNull(declared.text("personal")),
          "ref",
          Stream.concat(inputs.keySet().stream(), entity.fields().keySet().stream()).toList());
    } else {
      declared.errorInValue(
          "personal",
          "'personal' takes true or the name of a ref, and '" + name + "' is not a ref.");
    }
    return Optional.empty();
  }
}
