package dev.docket.internal.projection.migration;

import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.projection.history.DefinitionChanges;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares what a new program computes for an instance with the values that the instance has. */
final class RestatementCheck {
  private static final String RESTATED =
      "The field's value would change on existing instances. Permit that with restate: true, or make it a stored field to keep their values.";
  private static final String RESTATED_BY_ROLLBACK =
      "The earlier program would change the field's value on existing instances. First deploy its formula and constants with restate: true.";

  private final String message;

  /** By entity id, the fields whose values may differ. */
  private final Map<Integer, List<FieldLineage.Link>> compared = new TreeMap<>();

  RestatementCheck(FieldLineage lineage, boolean rollback) {
    message = rollback ? RESTATED_BY_ROLLBACK : RESTATED;
    for (int entity : DefinitionChanges.changedEntities(lineage)) {
      lineage.links(entity).stream()
          .filter(link -> !link.is().isStored() && !link.is().hidden())
          .forEach(link -> compared.computeIfAbsent(entity, id -> new ArrayList<>()).add(link));
    }
  }

  Set<Integer> entities() {
    return compared.keySet();
  }

  /** Both rows are of one instance at one position. */
  void compare(
      int entity, Row before, Row after, ConflictCollector refused, ConflictCollector permitted) {
    for (FieldLineage.Link link : compared.getOrDefault(entity, List.of())) {
      Field field = link.is();
      Object was = link.choices().rename(before.get(link.was()));
      boolean neverWritten = was == null && link.was().isStored();
      if (!neverWritten && !same(was, after.get(field))) {
        (field.restate() ? permitted : refused).add(field.token(), message, after);
      }
    }
  }

  /** Numbers that differ only in scale are the same. */
  private static boolean same(@Nullable Object was, @Nullable Object is) {
    return (was instanceof Number && is instanceof Number)
        ? new BigDecimal(was.toString()).compareTo(new BigDecimal(is.toString())) == 0
        : Objects.equals(was, is);
  }
}
