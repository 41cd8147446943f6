package dev.docket.internal.blueprint.model;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.UniqueKey;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entity with all its facets merged.
 *
 * @param name {@code module.entity}
 * @param fields stored and computed, without {@code id} and {@code version}, in slot order: a
 *     computed field follows every field of this entity that it reads
 * @param slots the same fields, each at its slot's index
 * @param indexes the keys of each index that the program declares
 * @param referrers every ref field, of any entity, that points here
 * @param rollups the counts, sums, minimums and maximums, of any entity, that this entity's
 *     instances contribute to
 * @param orders those in which this entity's instances are members
 */
public record Entity(
    String name,
    String module,
    String label,
    @Nullable String title,
    @Nullable String renamedFrom,
    Map<String, Facet> facets,
    Map<String, Field> fields,
    List<Field> slots,
    Map<String, CollectionField> collections,
    List<UniqueKey> uniqueKeys,
    List<Check> invariants,
    Map<String, Projection> projections,
    List<List<Projection.Order>> indexes,
    List<QualifiedField> referrers,
    List<QualifiedField> rollups,
    List<MemberOrder> orders) {

  /** With a tenant and an id, this many text prefixes fit PostgreSQL's limit on an index entry. */
  public static final int MAX_INDEX_KEYS = 5;

  public static final int MAX_INDEXES = 16;

  /** Each of its {@link #orders} costs an index. */
  public static final int MAX_ORDERS = 32;

  /** A field that another declaration names, which linking has shown to exist. */
  public Field field(String name) {
    return requireNonNull(fields.get(name), name);
  }

  /** The field itself or, if it is hidden, the one of this entity that it was made for. */
  public Field declaring(Field field) {
    return field.hidden()
        ? fields.getOrDefault(field.name().substring(0, field.name().indexOf(':')), field)
        : field;
  }

  /** The fields that a client may see, in the order written. Slots are in the order of names. */
  public List<Field> fieldsAsAuthored() {
    return fields.values().stream()
        .filter(field -> !field.hidden())
        .sorted(Comparator.comparingInt(field -> field.presentation().order()))
        .toList();
  }

  /** Whether one of its collections is made of the instances that name it by this ref. */
  public boolean collects(Entity member, Field ref) {
    return collections.values().stream()
        .anyMatch(
            collection ->
                collection.of().equals(member.name()) && collection.by().equals(ref.name()));
  }

  public CollectionField collection(String name) {
    return requireNonNull(collections.get(name), name);
  }
}
