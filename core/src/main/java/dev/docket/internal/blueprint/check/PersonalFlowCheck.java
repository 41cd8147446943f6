package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.KeyValue;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.link.LocatedExpression;
import dev.docket.internal.blueprint.link.StructTypes;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.ActionDeclaration.Step;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.Lookups;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.blueprint.model.PersonalPaths;
import dev.docket.internal.blueprint.model.Schedule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that no personal value reaches a place from which it cannot be erased, unless it passes
 * through {@code reveal}. It works back from those places, through the inputs of actions, to each
 * expression that supplies one.
 */
final class PersonalFlowCheck {
  private static final String WORKFLOW = "workflow@1";

  private final CompiledProgram program;
  private final PersonalMarks marks;
  private final IdentityHashMap<Expression, LocatedExpression> located = new IdentityHashMap<>();
  private final Map<String, List<Call>> callsTo = new HashMap<>();
  private final Set<List<Object>> exposedInputs = new HashSet<>();
  private final Deque<Sink> pending = new ArrayDeque<>();

  /** For each expression of a PDF's {@code onSuccess}, the payload that its result shows. */
  private final IdentityHashMap<Expression, Collection<Expression>> printed =
      new IdentityHashMap<>();

  /** A call, with the step that makes it if it comes from {@code then}. */
  private record Call(ActionDeclaration caller, ActionCall call, @Nullable Step step) {}

  /**
   * An expression whose value is kept for ever.
   *
   * @param member the path to the part that is kept, if the value holds rows
   * @param place what keeps it, as a message names it
   */
  private record Sink(
      ActionDeclaration action,
      @Nullable Step step,
      Expression value,
      List<String> member,
      String place) {}

  PersonalFlowCheck(CompiledProgram program, PersonalMarks marks) {
    this.program = program;
    this.marks = marks;
    for (LocatedExpression each : program.expressions().all()) {
      located.put(each.expression(), each);
      KeyValue.in(each.expression()).forEach(key -> located.put(key.value(), each));
    }
  }

  void run() {
    program.actions().values().forEach(this::addCalls);
    program.actions().values().forEach(this::addWrites);
    program.actions().values().forEach(this::addLookups);
    program.schedules().values().forEach(this::addSchedule);
    while (!pending.isEmpty()) {
      check(pending.remove());
    }
    program.entities().values().forEach(entity -> entity.slots().forEach(this::checkComputed));
  }

  private void addCalls(ActionDeclaration action) {
    action.then().forEach(step -> addCall(new Call(action, step.call(), step)));
    for (EffectDeclaration effect : action.effects()) {
      Stream.of(effect.send(), effect.onSuccess(), effect.onFailure())
          .filter(Objects::nonNull)
          .forEach(call -> addCall(new Call(action, call, null)));
      addSink(action, effect.at(), "an effect's time, which is never erased");
      if (effect.adapter().equals(EffectDeclaration.PDF) && effect.onSuccess() != null) {
        effect
            .onSuccess()
            .payload()
            .values()
            .forEach(value -> printed.put(value, effect.payload().values()));
      }
      if (effect.adapter().equals(WORKFLOW)) {
        effect
            .payload()
            .values()
            .forEach(value -> addSink(action, value, "a cluster's history, which is never erased"));
      }
    }
  }

  /** No record shows where a schedule's payload came from, so only its inputs' own marks count. */
  private void addSchedule(Schedule schedule) {
    ActionDeclaration action = requireNonNull(program.actions().get(schedule.call().action()));
    schedule
        .call()
        .payload()
        .forEach(
            (name, value) -> {
              if (marks.subjects(requireNonNull(action.inputs().get(name))).isEmpty()
                  && !isCopiedToPersonalField(action, name)
                  && !StructTypes.isInstance(value.type())) {
                addSink(action, value, "the input '" + name + "', which is not marked personal");
              }
            });
  }

  private void addCall(Call call) {
    callsTo.computeIfAbsent(call.call().action(), action -> new ArrayList<>()).add(call);
    Expression id = call.call().id();
    if (id != null && !StructTypes.isInstance(id.type())) {
      pending.add(
          new Sink(call.caller(), call.step(), id, List.of(), "an id, which is never erased"));
    }
  }

  private void addWrites(ActionDeclaration action) {
    Entity entity = entity(action.entity());
    for (Field field : entity.slots()) {
      Expression value = action.valueOf(field);
      if (value != null) {
        addSequences(action, (ExpressionTree) value);
      }
      if (marks.subjects(entity, field).isEmpty()) {
        String place = "'" + field.name() + "' of " + entity.name() + ", which is not personal";
        if (value != null && !StructTypes.isInstance(value.type())) {
          addSink(action, value, place);
        }
        if (action.fieldOf(entity, field.name()) != null) {
          expose(action, List.of(field.name()), place);
        }
      }
    }
  }

  /**
   * A seed keeps each id that was looked for. Of any other key it keeps a digest, which is erased.
   */
  private void addLookups(ActionDeclaration action) {
    Lookups.in(entity(action.entity()), action).forEach(key -> addLookup(action, null, key));
    action.then().forEach(step -> Lookups.in(step).forEach(key -> addLookup(action, step, key)));
  }

  private void addLookup(ActionDeclaration action, @Nullable Step step, KeyValue key) {
    Field field = entity(key.entity()).fields().get(key.field());
    if ((field == null || field.type() instanceof FieldType.Ref)
        && !StructTypes.isInstance(key.value().type())) {
      pending.add(new Sink(action, step, key.value(), List.of(), "an id, which is never erased"));
    }
  }

  private void addSequences(ActionDeclaration action, ExpressionTree part) {
    String place = "a sequence's name, which is never erased";
    if (part.takesNumber()) {
      addSink(action, part.operands().get(0), place);
    }
    if (part.function() != null
        && part.parts()
            .anyMatch(each -> each.takesNumber() && each.operands().get(0).constant() == null)) {
      addSink(action, part, place);
      return;
    }
    part.operands()
        .forEach(
            operand -> {
              located.putIfAbsent(operand, located.get(part));
              addSequences(action, operand);
            });
  }

  private void addSink(ActionDeclaration action, @Nullable Expression value, String place) {
    if (value != null) {
      pending.add(new Sink(action, null, value, List.of(), place));
    }
  }

  /** Makes a sink of whatever any call passes at this path of the action's input. */
  private void expose(ActionDeclaration action, List<String> path, String place) {
    if (exposedInputs.add(List.of(action.name(), path))) {
      for (Call call : callsTo.getOrDefault(action.name(), List.of())) {
        Expression value = call.call().payload().get(path.get(0));
        if (value != null && !StructTypes.isInstance(value.type())) {
          pending.add(new Sink(call.caller(), call.step(), value, rest(path), place));
        }
      }
    }
  }

  private void check(Sink sink) {
    List<String> member = PersonalPaths.passesRows(sink.value()) ? sink.member() : List.of();
    for (List<String> read : PersonalPaths.of(sink.value())) {
      if (throughElement(sink.step(), join(read, member))
          .anyMatch(path -> isPersonal(sink, path))) {
        LocatedExpression at = requireNonNull(located.get(sink.value()));
        at.error(
            at.offsetOf(read.get(read.size() - 1)),
            "%s is personal, and this puts it in %s. To keep it after an erasure, say reveal(…)."
                .formatted(describe(join(read, member)), sink.place()));
        return;
      }
    }
  }

  /** A path from a step's element stands for the same path from each that its list reads. */
  private static Stream<List<String>> throughElement(@Nullable Step step, List<String> path) {
    return step == null || step.each() == null || !path.get(0).equals(step.as())
        ? Stream.of(path)
        : PersonalPaths.of(step.each()).stream().map(list -> join(list, rest(path)));
  }

  private boolean isPersonal(Sink sink, List<String> path) {
    String lookedUp = InstanceFinder.entityOf(path.get(0));
    if (lookedUp != null) {
      return marks.isPersonal(entity(lookedUp), rest(path));
    }
    return switch (path.get(0)) {
      case "self", "before" -> marks.isPersonal(entity(sink.action().entity()), rest(path));
      case "input" -> isPersonalInput(sink, rest(path));
      case "result" ->
          printed.getOrDefault(sink.value(), List.of()).stream()
              .flatMap(value -> pathsWithRows(sink.action(), value))
              .anyMatch(shown -> isPersonal(sink, shown));
      default -> false;
    };
  }

  /** What an expression reads, with each member of the input's rows if it passes them whole. */
  private static Stream<List<String>> pathsWithRows(ActionDeclaration action, Expression value) {
    return PersonalPaths.of(value).stream()
        .flatMap(
            path ->
                path.get(0).equals("input") && PersonalPaths.passesRows(value)
                    ? Stream.concat(
                        Stream.of(path),
                        inputPaths(List.of("input"), action.inputs())
                            .filter(each -> Collections.indexOfSubList(each, path) == 0))
                    : Stream.of(path));
  }

  private static Stream<List<String>> inputPaths(List<String> prefix, Map<String, Input> inputs) {
    return inputs.values().stream()
        .flatMap(
            input ->
                input.item() instanceof FieldType.RowOf row
                    ? inputPaths(join(prefix, List.of(input.name())), row.fields())
                    : Stream.of(join(prefix, List.of(input.name()))));
  }

  /** An input that is not personal here is exposed, since a call may pass it a personal value. */
  private boolean isPersonalInput(Sink sink, List<String> path) {
    FieldType type = new FieldType.RowOf(sink.action().inputs());
    boolean marked = false;
    int depth = 0;
    while (type instanceof FieldType.RowOf row) {
      Input input = depth < path.size() ? row.fields().get(path.get(depth++)) : null;
      if (input == null) {
        return false;
      }
      marked |= !marks.subjects(input).isEmpty();
      type = input.item();
    }
    if (type instanceof FieldType.Ref ref) {
      return marks.isPersonal(entity(ref.to()), path.subList(depth, path.size()));
    }
    if (marked || isCopiedToPersonalField(sink.action(), path.get(0))) {
      return true;
    }
    expose(sink.action(), path.subList(0, depth), sink.place());
    return false;
  }

  private boolean isCopiedToPersonalField(ActionDeclaration action, String input) {
    Entity entity = entity(action.entity());
    return entity.slots().stream()
        .filter(field -> !marks.subjects(entity, field).isEmpty())
        .flatMap(field -> Stream.ofNullable(action.valueOf(field)))
        .anyMatch(value -> value.source().strip().equals("input." + input));
  }

  private void checkComputed(Field field) {
    Expression formula =
        field.computation() instanceof Computation.Derive derive
            ? derive.expression()
            : field.computation() instanceof Computation.Rollup rollup
                ? (rollup.extreme() == null ? rollup.where() : null)
                : field.computation() instanceof Computation.Membership membership
                    ? membership.where()
                    : null;
    if (formula != null && PersonalPaths.reveals((ExpressionTree) formula)) {
      requireNonNull(located.get(formula))
          .error(
              0,
              "reveal(…) keeps nothing in a computed field, which is computed again after an erasure. Store the value with 'initial' or 'set'.");
    }
  }

  private Entity entity(String name) {
    return requireNonNull(program.entities().get(name));
  }

  private static String describe(List<String> path) {
    String start = requireNonNullElse(InstanceFinder.entityOf(path.get(0)), path.get(0));
    return String.join(".", join(List.of(start), rest(path)));
  }

  private static List<String> rest(List<String> path) {
    return path.subList(1, path.size());
  }

  private static List<String> join(List<String> head, List<String> tail) {
    return Stream.concat(head.stream(), tail.stream()).toList();
  }
}
