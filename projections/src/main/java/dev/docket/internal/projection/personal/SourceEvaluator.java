package dev.docket.internal.projection.personal;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.PersonalPaths;
import dev.docket.internal.projection.personal.Source.Instance;
import dev.docket.internal.projection.personal.Source.Members;
import dev.docket.internal.projection.personal.Source.Verbatim;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Evaluates expressions to their sources. It needs only ids and refs, which are never erased, so it
 * gives the same result for a record that has been redacted before.
 */
record SourceEvaluator(AttemptInstances instances) {
  /** The sources of the variables that can hold personal values. */
  record Scope(Map<String, Set<Source>> variables) {
    static Scope of(Collection<Instance> self, Members input) {
      return new Scope(Map.of("input", Set.of(input))).withSelf(self);
    }

    Scope withSelf(Collection<Instance> self) {
      return with("self", Set.copyOf(self)).with("before", Set.copyOf(self));
    }

    Scope with(String name, Set<Source> value) {
      Map<String, Set<Source>> more = new HashMap<>(variables);
      more.put(name, value);
      return new Scope(more);
    }

    Set<Source> get(String name) {
      return variables.getOrDefault(name, Set.of());
    }
  }

  Set<Source> evaluate(Expression expression, Scope scope) {
    boolean isPath = ((ExpressionTree) expression).form() == ExpressionTree.Form.PATH;
    boolean holdsStructs = PersonalPaths.passesRows(expression);
    Set<Source> value = new LinkedHashSet<>();
    for (Source source : read(expression, scope)) {
      if (isPath) {
        value.add(source);
      } else if (holdsStructs || !(source instanceof Members || source instanceof Instance)) {
        value.add(Source.derived(source));
      }
    }
    return value;
  }

  /** What the expression's paths lead to, before it makes anything of them. */
  Set<Source> read(Expression expression, Scope scope) {
    Set<Source> all = new LinkedHashSet<>();
    for (List<String> path : PersonalPaths.of(expression)) {
      String lookedUp = InstanceFinder.entityOf(path.get(0));
      Set<Source> found = lookedUp == null ? scope.get(path.get(0)) : instances.met(lookedUp);
      if (path.get(0).equals("actor")) {
        instances.claim(path).stringValueOpt().map(Source.Claim::new).ifPresent(all::add);
      }
      for (String name : path.subList(1, path.size())) {
        found = select(found, name);
      }
      all.addAll(found);
    }
    return all;
  }

  /** The value of each element of a list, or of all at once if they cannot be told apart. */
  List<Set<Source>> elements(Expression list, Scope scope) {
    var tree = (ExpressionTree) list;
    if (tree.form() == ExpressionTree.Form.MACRO
        && tree.operands().get(2).source().equals(tree.name())) {
      return elements(tree.operands().get(0), scope);
    }
    Set<Source> all = evaluate(list, scope);
    return tree.form() == ExpressionTree.Form.PATH && !all.isEmpty()
        ? all.stream().map(Set::of).toList()
        : List.of(all);
  }

  Set<Source> select(Set<Source> holders, String name) {
    Set<Source> selected = new LinkedHashSet<>();
    for (Source holder : holders) {
      if (holder instanceof Members row) {
        selected.addAll(row.get(name));
      } else if (holder instanceof Instance instance) {
        selected.addAll(select(instance, name));
      } else {
        selected.add(Source.derived(holder)); // It may be inside a map that an expression built.
      }
    }
    return selected;
  }

  /** The instances of an entity that a value is, or names by an id that was sent. */
  static List<Instance> instancesIn(Set<Source> value, String entity) {
    return value.stream()
        .flatMap(
            source ->
                source instanceof Verbatim sent && sent.value().isString()
                    ? Stream.of(new Instance(entity, sent.value().stringValue()))
                    : source instanceof Source.Claim claim
                        ? Stream.of(new Instance(entity, claim.text()))
                        : source instanceof Instance instance && instance.entity().equals(entity)
                            ? Stream.of(instance)
                            : Stream.empty())
        .toList();
  }

  /** That an instance is a member says what the collection's {@code where} read of it. */
  private Set<Source> members(Instance parent, CollectionField collection) {
    Set<Source> members = instances.members(parent, collection);
    Set<Source> all = new LinkedHashSet<>(members);
    collection.conditions().forEach(condition -> all.addAll(select(members, condition)));
    return all;
  }

  private Set<Source> select(Instance instance, String name) {
    Entity entity = instances.entity(instance.entity());
    Field field = entity.fields().get(name);
    if (field == null) {
      CollectionField collection = entity.collections().get(name);
      return collection == null ? Set.of(instance) : members(instance, collection);
    }
    if (field.type() instanceof FieldType.Ref) {
      return Set.copyOf(instances.named(instance, field));
    }
    return instances.ownsRead(instance, instances.marked.subjects(entity, field))
        ? Set.of(Source.Stored.PERSONAL)
        : Set.of();
  }
}
