package dev.docket.deploying;

import dev.docket.blueprint.Field;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.Lineage;
import dev.docket.state.Row;
import dev.docket.tables.Definitions;
import java.math.BigDecimal;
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

  /** By entity id, the fields whose values may differ. */
  private final Map<Integer, List<Lineage.Link>> compared = new TreeMap<>();

  RestatementCheck(Lineage lineage) {
    for (int entity : Definitions.changedEntities(lineage)) {
      List<Lineage.Link> links =
          lineage.links(entity).stream()
              .filter(link -> !link.is().isStored() && !link.is().hidden())
              .toList();
      if (!links.isEmpty()) {
        compared.put(entity, links);
      }
    }
  }

  Set<Integer> entities() {
    return compared.keySet();
  }

  /** Both rows are of one instance at one position. */
  void compare(int entity, Row before, Row after, Conflicts refused, Conflicts permitted) {
    for (Lineage.Link link : compared.getOrDefault(entity, List.of())) {
      Field field = link.is();
      Object was = before.get(link.was());
      boolean neverWritten = was == null && link.was().isStored();
      if (!neverWritten && !same(was, after.get(field))) {
        (field.restate() ? permitted : refused)
            .add(field.token(), RESTATED, DataConflict.INSTANCE, after.id());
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
