package dev.docket.internal.projection.personal;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.compiler.KeyValue;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.Lookups;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.blueprint.model.PersonalPaths;
import dev.docket.internal.projection.personal.Source.Instance;
import dev.docket.internal.projection.personal.Source.Members;
import dev.docket.internal.projection.personal.Source.Verbatim;
import dev.docket.internal.projection.personal.SourceEvaluator.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Follows one command through the actions that it can lead to, and collects the sources of all that
 * they make the subject's: the inputs that are marked, and whatever feeds a personal field. No
 * {@code when} is evaluated, so every step counts as taken.
 */
final class CommandFlow {
  private final AttemptInstances instances;
  private final SourceEvaluator evaluator;
  private final PersonalMarks marks;
  private final Predicate<String> standsForSubject;
  private final Set<Source> personal = new HashSet<>();
  private final Set<Visit> visits = new LinkedHashSet<>();
  private final Set<Visit> laterVisits = new HashSet<>();
  private final boolean committed;

  /** The creates that are being followed and that got no id. */
  private final Set<String> unnamedCreates = new HashSet<>();

  private boolean reachesSubject;

  /** An action that may have run, on any of some instances. */
  record Visit(String action, List<Instance> self, Members input) {
    Scope scope() {
      return Scope.of(self, input);
    }
  }

  /** {@code standsForSubject} names the entities whose personal inputs are the subject's anyway. */
  CommandFlow(AttemptInstances instances, boolean committed, Predicate<String> standsForSubject) {
    this.committed = committed;
    this.instances = instances;
    this.standsForSubject = standsForSubject;
    evaluator = new SourceEvaluator(instances);
    marks = instances.marked.marks;
  }

  Set<Source> personal() {
    return personal;
  }

  Set<Visit> visits() {
    return visits;
  }

  /** Whether any of the actions takes or writes a value of the subject's, sent or not. */
  boolean reachesSubject() {
    return reachesSubject;
  }

  void follow(Visit visit) {
    follow(visit, false);
  }

  /** Follows a call that an effect makes in a later record. */
  void followLater(ActionCall call, Scope scope) {
    follow(call, scope, true);
  }

  private void follow(Visit visit, boolean later) {
    if (!(later ? laterVisits : visits).add(visit)) {
      return;
    }
    ActionDeclaration action = action(visit.action());
    Entity entity = instances.entity(action.entity());
    if (action.kind() == ActionDeclaration.Kind.CREATE
        && visit.self().isEmpty()
        && unnamedCreates.add(action.name())) {
      follow(new Visit(action.name(), List.of(instances.unnamed(entity)), visit.input()), later);
      unnamedCreates.remove(action.name());
      return;
    }
    Scope scope = visit.scope();
    visit.self().stream()
        .filter(self -> !committed || instances.lacks(self))
        .forEach(self -> proposeRefs(self, action, visit));
    markInputs(visit, action.inputs(), List.of(visit.input()));
    Lookups.in(entity, action).forEach(key -> markKey(key, visit, scope));
    for (Field field : entity.slots()) {
      Expression value = action.valueOf(field);
      if (value != null
          && isSubjects(visit, marks.subjects(entity, field), List.of(visit.input()))) {
        markValue(value, visit, scope);
      }
    }
    for (Cascade cascade : action.cascades()) {
      follow(
          new Visit(cascade.call().action(), instances.of(cascade.entity()), new Members(Map.of())),
          later);
    }
    for (ActionDeclaration.Step step : action.then()) {
      List<Scope> scopes =
          step.each() == null
              ? List.of(scope)
              : evaluator.elements(step.each(), scope).stream()
                  .map(element -> scope.with(requireNonNull(step.as()), element))
                  .toList();
      for (Scope each : scopes) {
        Lookups.in(step).forEach(key -> markKey(key, visit, each));
        follow(step.call(), each, later);
      }
    }
    action.effects().stream().flatMap(RefRoutes::calls).forEach(call -> followLater(call, scope));
  }

  /** In the order of the fields, since an initial value reads those before it. */
  private void proposeRefs(Instance self, ActionDeclaration action, Visit visit) {
    Entity entity = instances.entity(action.entity());
    for (Field field : entity.slots()) {
      if (field.type() instanceof FieldType.Ref ref
          && action.fieldOf(entity, field.name()) != null) {
        instances.propose(
            self, field, SourceEvaluator.instancesIn(visit.input().get(field.name()), ref.to()));
      }
    }
    for (Field field : entity.slots()) {
      Expression value = action.valueOf(field);
      if (field.type() instanceof FieldType.Ref ref && value != null) {
        instances.propose(
            self,
            field,
            SourceEvaluator.instancesIn(evaluator.read(value, visit.scope()), ref.to()));
      }
    }
  }

  /** Whatever found the subject by a personal value is that value. */
  private void markKey(KeyValue key, Visit visit, Scope scope) {
    if (instances.foundSubjectBy(key)) {
      markValue(key.value(), visit, scope);
    }
  }

  private void markValue(Expression value, Visit visit, Scope scope) {
    mark(evaluator.evaluate(value, scope));
    // The checks and initial values of a create read its input as self.
    value.pathsFrom("self").stream()
        .filter(
            path ->
                action(visit.action()).kind() == ActionDeclaration.Kind.CREATE
                    && PersonalPaths.of(value).contains(List.of("self", path.get(0))))
        .forEach(path -> mark(visit.input().get(path.get(0))));
  }

  private void follow(ActionCall call, Scope scope, boolean later) {
    ActionDeclaration callee = action(call.action());
    Map<String, Set<Source>> payload = new HashMap<>();
    call.payload()
        .forEach(
            (name, expression) -> {
              Set<Source> value = evaluator.evaluate(expression, scope);
              payload.put(
                  name,
                  call.inputTypes().get(name) instanceof FieldType.Ref ref
                      ? Set.copyOf(SourceEvaluator.instancesIn(value, ref.to()))
                      : value);
            });
    var input = new Members(payload);
    List<Instance> self =
        call.id() == null
            ? List.of()
            : SourceEvaluator.instancesIn(evaluator.evaluate(call.id(), scope), callee.entity());
    if (self.isEmpty() && !later && (committed || call.id() != null)) {
      self =
          call.id() == null
              ? likeliest(instances.generated(callee.entity()), callee, input)
              : possibleTargets(call.id(), scope, callee, input);
    }
    follow(new Visit(callee.name(), self, input), later);
  }

  /** A refusal may come before the target is read, so any id that the expression reads counts. */
  private List<Instance> possibleTargets(
      Expression id, Scope scope, ActionDeclaration callee, Members input) {
    List<Instance> read = instances.of(callee.entity());
    return Stream.concat(
            likeliest(read, callee, input).stream(),
            SourceEvaluator.instancesIn(evaluator.read(id, scope), callee.entity()).stream()
                .filter(named -> !read.contains(named)))
        .toList();
  }

  /** Where an id cannot be traced, these are the candidates that hold most of the values passed. */
  private List<Instance> likeliest(
      List<Instance> candidates, ActionDeclaration action, Members input) {
    NavigableMap<Long, List<Instance>> byMatches = new TreeMap<>();
    for (Instance candidate : candidates) {
      long matches =
          input.byName().keySet().stream()
              .filter(
                  name -> {
                    Field field = action.fieldOf(instances.entity(action.entity()), name);
                    return field != null
                        && instances
                            .values(candidate, field)
                            .anyMatch(
                                value ->
                                    input.get(name).stream().anyMatch(source -> is(source, value)));
                  })
              .count();
      byMatches.computeIfAbsent(matches, count -> new ArrayList<>()).add(candidate);
    }
    return byMatches.isEmpty() ? List.of() : byMatches.lastEntry().getValue();
  }

  private static boolean is(Source source, JsonNode value) {
    return source instanceof Verbatim sent
        ? !value.isNull() && sent.value().equals(value)
        : source instanceof Instance instance && instance.id().equals(value.stringValue(null));
  }

  /** {@code rows} has the row of these inputs first, and then those around it. */
  private void markInputs(Visit visit, Map<String, Input> inputs, List<Members> rows) {
    inputs.forEach(
        (name, input) -> {
          Set<Source> value = rows.get(0).get(name);
          if (isSubjects(visit, marks.subjects(input), rows)) {
            mark(value);
          } else if (!input.members().isEmpty()) {
            for (Source item : value) {
              // A row that an expression built has all of its sources in each member.
              Members row =
                  item instanceof Members members
                      ? members
                      : new Members(
                          input.members().keySet().stream()
                              .collect(Collectors.toMap(member -> member, member -> value)));
              markInputs(
                  visit, input.members(), Stream.concat(Stream.of(row), rows.stream()).toList());
            }
          }
        });
  }

  private boolean isSubjects(Visit visit, Set<String> subjects, List<Members> rows) {
    ActionDeclaration action = action(visit.action());
    boolean found =
        subjects.stream()
            .anyMatch(
                subject ->
                    standsForSubject.test(action.entity())
                        || leadsToSubject(visit, action, subject, rows));
    reachesSubject |= found;
    return found;
  }

  /**
   * A ref that the command brings counts before the stored one, since the command may be refused.
   */
  private boolean leadsToSubject(
      Visit visit, ActionDeclaration action, String ref, List<Members> rows) {
    Entity entity = instances.entity(action.entity());
    Field field = entity.fields().get(ref);
    Expression written = field == null ? null : action.valueOf(field);
    List<Instance> named =
        Stream.concat(
                rows.stream().map(row -> row.get(ref)),
                Stream.ofNullable(written).map(value -> evaluator.evaluate(value, visit.scope())))
            .map(
                value ->
                    value.stream()
                        .filter(Instance.class::isInstance)
                        .map(Instance.class::cast)
                        .toList())
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElseGet(
                () ->
                    visit.self().stream()
                        .filter(instances::lacks)
                        .flatMap(self -> instances.proposed(self, ref).stream())
                        .toList());
    if (!named.isEmpty()) {
      return named.stream().anyMatch(instances::isSubject);
    }
    List<Integer> stored = instances.marked.subject(entity, ref).stream().toList();
    return visit.self().stream().anyMatch(self -> instances.ownsWritten(self, stored));
  }

  private void mark(Set<Source> value) {
    Source.leaves(value).filter(source -> !(source instanceof Instance)).forEach(personal::add);
  }

  private ActionDeclaration action(String name) {
    return requireNonNull(instances.marked.program.blueprint().actions().get(name));
  }
}
