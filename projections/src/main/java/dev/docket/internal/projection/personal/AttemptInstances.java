package dev.docket.internal.projection.personal;

import static java.util.Objects.requireNonNull;

import dev.docket.identity.Actor;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.blueprint.expression.compiler.KeyValue;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.projection.personal.Ownership.Version;
import dev.docket.internal.projection.personal.Source.Instance;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The versions of instances that one attempt read and wrote, and whose their personal values are.
 */
final class AttemptInstances {
  final Ownership ownership;
  final MarkHistory.Marked marked;
  private final long position;
  private final Actor actor;
  private final List<RecordedReads.HolderRead> holders;
  private final Map<Instance, List<Version>> versions = new LinkedHashMap<>();
  private final Map<Long, Version> beforeEvents = new HashMap<>();
  private final Map<Long, Version> afterEvents = new HashMap<>();
  private final Map<String, List<Instance>> generated = new HashMap<>();
  private final Map<String, Map<Instance, Set<Source>>> referrers = new HashMap<>();

  /** What each ref would name, had the writes been made that the log does not have. */
  private final Map<RefOf, Set<Instance>> proposed = new HashMap<>();

  private int unnamed;

  private record RefOf(Instance instance, String ref) {}

  AttemptInstances(Ownership ownership, LoggedAttempt logged) {
    this.ownership = ownership;
    ActionSeed seed = logged.attempt().seed();
    marked = ownership.marks.at(seed.generation());
    position = logged.attempt().seedPosition();
    actor = seed.actor();
    holders = seed.reads().holders();
    for (RecordedReads.InstanceRead read : seed.reads().instances()) {
      if (read.values() != null) {
        versionsOf(read.entity(), read.id())
            .add(
                new Version(ownership.instance(read.entity(), read.id()), position, read.values()));
      }
    }
    Set<String> ids = Set.copyOf(seed.ids());
    for (LoggedEvent event : logged.changes()) {
      InstanceStream stream = InstanceStream.of(event.stream());
      List<Version> earlier = versionsOf(stream.entityId(), stream.id());
      ObjectNode values = Json.object();
      if (!earlier.isEmpty()) {
        beforeEvents.put(event.position(), earlier.get(earlier.size() - 1));
        values.setAll(earlier.get(earlier.size() - 1).values());
      } else if (ids.contains(stream.id())) {
        Instance created = instance(stream.entityId(), stream.id());
        generated.computeIfAbsent(created.entity(), name -> new ArrayList<>()).add(created);
      }
      var after =
          new Version(
              stream, event.position(), values.setAll(((InstanceEvent) event.payload()).written()));
      earlier.add(after);
      afterEvents.put(event.position(), after);
    }
  }

  Entity entity(String name) {
    return marked.program.blueprint().entity(name);
  }

  Instance instance(int entity, String id) {
    return new Instance(marked.program.codec(entity).orElseThrow().entity().name(), id);
  }

  @Nullable Version before(LoggedEvent event) {
    return beforeEvents.get(event.position());
  }

  Version after(LoggedEvent event) {
    return requireNonNull(afterEvents.get(event.position()));
  }

  Stream<Version> all() {
    return versions.values().stream().flatMap(List::stream);
  }

  List<Instance> of(String entity) {
    return versions.keySet().stream().filter(instance -> instance.entity().equals(entity)).toList();
  }

  /** The instances that a lookup may have given. One that it only named was not read. */
  Set<Source> met(String entity) {
    Set<Source> met = new LinkedHashSet<>(of(entity));
    holders.stream()
        .flatMap(read -> Stream.ofNullable(read.id()).map(id -> instance(read.entity(), id)))
        .filter(holder -> holder.entity().equals(entity))
        .forEach(met::add);
    return met;
  }

  /** Whether the attempt asked who holds a unique value that is, in part, the subject's. */
  boolean isSubjects(RecordedReads.HolderRead read) {
    return read.id() != null && ownsRead(instance(read.entity(), read.id()), subjectsOf(read));
  }

  /** Whether a lookup by this field met the subject's value of it. */
  boolean foundSubjectBy(KeyValue key) {
    Entity entity = entity(key.entity());
    Field field = entity.fields().get(key.field());
    return field != null
        && !marked.subjects(entity, field).isEmpty()
        && holders.stream()
            .anyMatch(
                read -> read.entity() == marked.program.codec(entity).id() && isSubjects(read));
  }

  /** Those that the attempt created under ids of its own making. */
  List<Instance> generated(String entity) {
    return generated.getOrDefault(entity, List.of());
  }

  /** The values that the field had in the attempt, oldest first. */
  Stream<JsonNode> values(Instance instance, Field field) {
    String key = Integer.toString(codec(instance).fieldId(field));
    return versions.getOrDefault(instance, List.of()).stream()
        .map(version -> version.values().path(key));
  }

  /** The value at a path that starts with {@code actor}. */
  JsonNode claim(List<String> path) {
    JsonNode value = Json.tree(actor);
    for (String name : path.subList(1, path.size())) {
      value = value.path(name);
    }
    return value;
  }

  /** Whether the attempt neither read nor wrote the instance's values. */
  boolean lacks(Instance instance) {
    return !versions.containsKey(instance);
  }

  /** Stands for an instance that would have been created. No stored id holds a NUL. */
  Instance unnamed(Entity entity) {
    return new Instance(entity.name(), "\0" + unnamed++);
  }

  void propose(Instance instance, Field ref, List<Instance> targets) {
    proposed
        .computeIfAbsent(new RefOf(instance, ref.name()), key -> new HashSet<>())
        .addAll(targets);
  }

  Set<Instance> proposed(Instance instance, String ref) {
    return proposed.getOrDefault(new RefOf(instance, ref), Set.of());
  }

  /** What a ref named in the attempt, or would have. The log answers for an unread instance. */
  Set<Instance> named(Instance instance, Field ref) {
    Set<Instance> named = new HashSet<>(proposed(instance, ref.name()));
    Stream<String> ids =
        named.isEmpty() && lacks(instance)
            ? marked.subject(entity(instance.entity()), ref.name()).stream()
                .flatMap(id -> ownership.named(known(instance).get(0), id).stream())
            : values(instance, ref).flatMap(value -> value.stringValueOpt().stream());
    ids.forEach(id -> named.add(new Instance(((FieldType.Ref) ref.type()).to(), id)));
    return named;
  }

  Set<Source> members(Instance parent, CollectionField collection) {
    return referrers
        .computeIfAbsent(
            collection.token(),
            token -> {
              Map<Instance, Set<Source>> byParent = new HashMap<>();
              Field ref = entity(collection.of()).field(collection.by());
              for (Instance member : of(collection.of())) {
                values(member, ref)
                    .filter(JsonNode::isString)
                    .forEach(
                        id ->
                            byParent
                                .computeIfAbsent(
                                    new Instance(parent.entity(), id.stringValue()),
                                    key -> new LinkedHashSet<>())
                                .add(member));
              }
              return byParent;
            })
        .getOrDefault(parent, Set.of());
  }

  boolean isSubject(Instance instance) {
    return ownership.isSubject(codec(instance).id(), instance.id());
  }

  /** Whether the id has been used by now, which may be long after the attempt. */
  boolean hasExisted(Instance instance) {
    return ownership.hasExisted(codec(instance).id(), instance.id());
  }

  /** Whether these refs led from the instance to the subject at any time in the attempt. */
  boolean ownsRead(Instance instance, Collection<Integer> refs) {
    return known(instance).stream().anyMatch(version -> ownership.owns(version, refs));
  }

  /** Whether they did after any write to the instance, or before the attempt if it made none. */
  boolean ownsWritten(Instance instance, Collection<Integer> refs) {
    List<Version> known = known(instance);
    return known.stream()
        .skip(known.size() > 1 && known.get(0).position() == position ? 1 : 0)
        .anyMatch(version -> ownership.owns(version, refs));
  }

  /** Whether the instance is the subject, or can hold its values. */
  boolean concernsSubject(Instance instance) {
    return isSubject(instance)
        || ownsWritten(instance, ownership.marks.subjects(codec(instance).id()));
  }

  /** The subjects of the fields in a unique key. */
  private List<Integer> subjectsOf(RecordedReads.HolderRead read) {
    Entity entity = marked.program.codec(read.entity()).orElseThrow().entity();
    return entity.uniqueKeys().stream()
        .filter(key -> key.token().equals(read.key()))
        .flatMap(key -> key.fields().stream())
        .flatMap(name -> marked.subjects(entity, entity.field(name)).stream())
        .toList();
  }

  private List<Version> known(Instance instance) {
    return versions.getOrDefault(
        instance,
        List.of(
            new Version(
                ownership.instance(codec(instance).id(), instance.id()), position, Json.object())));
  }

  private EntityCodec codec(Instance instance) {
    return marked.program.codec(entity(instance.entity()));
  }

  private List<Version> versionsOf(int entity, String id) {
    return versions.computeIfAbsent(instance(entity, id), key -> new ArrayList<>());
  }
}
