package dev.docket.internal.projection.personal;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.EffectSource;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.projection.personal.CommandFlow.Visit;
import dev.docket.internal.projection.personal.Source.Instance;
import dev.docket.internal.projection.personal.Source.Members;
import dev.docket.internal.projection.personal.Source.Sent;
import dev.docket.internal.projection.personal.SourceEvaluator.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds what is the subject's among the values that a record's request brought. */
final class RecordFlow {
  private final EffectLinks links;
  private final Predicate<JsonNode> isKnownValue;
  private final @Nullable String sendingEffect;
  private final Set<Source> personal = new HashSet<>(Set.of(Source.Stored.PERSONAL));
  private final Set<Integer> commandsOfSubject = new HashSet<>();
  private final List<Part> parts = new ArrayList<>();

  /** One attempt, with the actions that it may have run. */
  record Part(
      LoggedAttempt logged,
      AttemptInstances instances,
      List<SentCommand> commands,
      Map<List<String>, Set<Members>> inputs) {
    ActionDeclaration action(String name) {
      return requireNonNull(instances.marked.program.blueprint().actions().get(name));
    }

    /** The scopes in which an action may have run on an instance. */
    List<Scope> scopes(String action, String id) {
      var self = new Instance(action(action).entity(), id);
      Set<Members> found =
          inputs.getOrDefault(
              List.of(action, self.id()),
              inputs.getOrDefault(List.of(action), Set.of(new Members(Map.of()))));
      return found.stream().map(input -> Scope.of(List.of(self), input)).toList();
    }
  }

  /** {@code isKnownValue} recognises the subject's values in commands that name no instance. */
  RecordFlow(
      List<LoggedAttempt> attempts,
      Ownership ownership,
      EffectLinks links,
      Predicate<JsonNode> isKnownValue) {
    this.links = links;
    this.isKnownValue = isKnownValue;
    ActionSeed first = attempts.get(0).attempt().seed();
    sendingEffect = EffectSource.effectId(first.actor(), first.source()).orElse(null);
    int committed =
        attempts.stream().mapToInt(logged -> logged.attempt().journal().results().size()).sum();
    for (LoggedAttempt logged : attempts) {
      var instances = new AttemptInstances(ownership, logged);
      var part =
          new Part(
              logged,
              instances,
              SentCommand.all(logged.attempt(), instances.marked.program.blueprint()),
              new HashMap<>());
      parts.add(part);
      part.commands().forEach(command -> follow(part, command, command.index() < committed));
      logged.attempt().journal().effects().forEach(effect -> followCalls(part, effect));
    }
    for (Part part : parts) {
      part.commands().forEach(this::linkToSendingEffect);
      part.logged().attempt().journal().effects().forEach(effect -> linkCalls(part, effect));
    }
  }

  List<Part> parts() {
    return parts;
  }

  @Nullable String sendingEffect() {
    return sendingEffect;
  }

  /** The values to erase in the request's payloads, by command. */
  Map<Integer, List<Sent>> sent() {
    return personal.stream()
        .filter(Sent.class::isInstance)
        .map(Sent.class::cast)
        .collect(Collectors.groupingBy(Sent::command));
  }

  /** Whether the command's instance or inputs can hold the subject's values. */
  boolean concernsSubject(int command) {
    return commandsOfSubject.contains(command);
  }

  boolean isPersonal(Set<Source> value) {
    return Source.leaves(value)
        .anyMatch(
            source ->
                personal.contains(source)
                    || (source instanceof Source.Answer answer
                        && links.has(answer.effectId(), EffectLinks.ANSWER)));
  }

  boolean isPersonal(Part part, Expression expression, List<Scope> scopes) {
    var evaluator = new SourceEvaluator(part.instances());
    return scopes.stream().anyMatch(scope -> isPersonal(evaluator.evaluate(expression, scope)));
  }

  private void follow(Part part, SentCommand command, boolean committed) {
    ActionDeclaration action = command.action();
    Instance self = command.self();
    boolean recognised =
        !committed && holdsKnownValue(command.command().payload()) && isUnattributed(part, command);
    Set<String> collided =
        command.index() == SentCommand.refusedIndex(part.logged().attempt())
            ? collisions(part)
            : Set.of();
    var flow =
        new CommandFlow(
            part.instances(), committed, entity -> recognised || collided.contains(entity));
    if (action != null) {
      flow.follow(new Visit(action.name(), Stream.ofNullable(self).toList(), command.input()));
    }
    if (sendingEffect != null) {
      command
          .input()
          .byName()
          .forEach(
              (name, value) -> {
                if (links.has(sendingEffect, name)) {
                  Source.leaves(value).filter(Sent.class::isInstance).forEach(flow.personal()::add);
                }
              });
    }
    personal.addAll(flow.personal());
    if (recognised
        || (!committed && flow.reachesSubject())
        || flow.personal().stream().anyMatch(Sent.class::isInstance)
        || (self != null && part.instances().concernsSubject(self))
        || owners(part, command).anyMatch(part.instances()::isSubject)) {
      commandsOfSubject.add(command.index());
      personal.addAll(command.malformed());
    }
    for (Visit visit : flow.visits()) {
      Stream.concat(
              Stream.of(List.of(visit.action())),
              visit.self().stream().map(instance -> List.of(visit.action(), instance.id())))
          .forEach(
              key ->
                  part.inputs().computeIfAbsent(key, absent -> new HashSet<>()).add(visit.input()));
    }
  }

  /** An id that no instance has ever had names nobody, and could never be erased by itself. */
  private static boolean isUnattributed(Part part, SentCommand command) {
    AttemptInstances instances = part.instances();
    return command.action() == null
        || (Stream.ofNullable(command.self()).noneMatch(instances::hasExisted)
            && owners(part, command)
                .allMatch(named -> instances.isSubject(named) || !instances.hasExisted(named)));
  }

  /** The instances that the payload gives as the subjects of personal fields. */
  private static Stream<Instance> owners(Part part, SentCommand command) {
    ActionDeclaration action = command.action();
    if (action == null) {
      return Stream.empty();
    }
    AttemptInstances instances = part.instances();
    Entity entity = instances.entity(action.entity());
    return entity.slots().stream()
        .flatMap(field -> instances.marked.marks.subjects(entity, field).stream())
        .flatMap(ref -> command.input().get(ref).stream())
        .filter(Instance.class::isInstance)
        .map(Instance.class::cast);
  }

  private boolean holdsKnownValue(JsonNode value) {
    return isKnownValue.test(value) || value.valueStream().anyMatch(this::holdsKnownValue);
  }

  /** The entities in which the request tried to take a unique value that is the subject's. */
  private static Set<String> collisions(Part part) {
    AttemptInstances instances = part.instances();
    Set<String> entities = new HashSet<>();
    for (RecordedReads.HolderRead read : part.logged().attempt().seed().reads().holders()) {
      if (instances.isSubjects(read)) {
        entities.add(instances.instance(read.entity(), requireNonNull(read.id())).entity());
      }
    }
    return entities;
  }

  /**
   * Works back from what the effect's calls make personal, to the request and the effect's answer.
   */
  private void followCalls(Part part, Decision.PlannedEffect effect) {
    var flow = new CommandFlow(part.instances(), true, entity -> false);
    var evaluator = new SourceEvaluator(part.instances());
    for (ActionCall call : calls(part, effect)) {
      for (Scope scope : callScopes(part, effect)) {
        flow.followLater(call, scope);
        call.payload()
            .forEach(
                (name, value) -> {
                  if (links.has(effect.effectId(), name)) {
                    Source.leaves(evaluator.evaluate(value, scope))
                        .filter(source -> !(source instanceof Instance))
                        .forEach(flow.personal()::add);
                  }
                });
      }
    }
    personal.addAll(flow.personal());
  }

  private void linkCalls(Part part, Decision.PlannedEffect effect) {
    String id = effect.effectId();
    List<Scope> scopes = callScopes(part, effect);
    // An answer may repeat whatever was sent.
    if (personal.contains(new Source.Answer(id))
        || part.action(effect.action()).effect(effect.name()).payload().values().stream()
            .anyMatch(value -> isPersonal(part, value, scopes))) {
      links.add(id, EffectLinks.ANSWER);
    }
    for (ActionCall call : calls(part, effect)) {
      call.payload()
          .forEach(
              (name, value) -> {
                if (!(call.inputTypes().get(name) instanceof FieldType.Ref)
                    && isPersonal(part, value, scopes)) {
                  links.add(id, name);
                }
              });
    }
  }

  private void linkToSendingEffect(SentCommand command) {
    command
        .input()
        .byName()
        .forEach(
            (name, value) -> {
              if (sendingEffect != null && isPersonal(value)) {
                links.add(sendingEffect, name);
              }
            });
  }

  private static List<ActionCall> calls(Part part, Decision.PlannedEffect planned) {
    return RefRoutes.calls(part.action(planned.action()).effect(planned.name())).toList();
  }

  private static List<Scope> callScopes(Part part, Decision.PlannedEffect effect) {
    Set<Source> answer = Set.of(new Source.Answer(effect.effectId()));
    return part.scopes(effect.action(), effect.id()).stream()
        .map(scope -> scope.with("result", answer).with("failure", answer))
        .toList();
  }
}
