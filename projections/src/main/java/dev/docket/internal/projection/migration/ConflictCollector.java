package dev.docket.internal.projection.migration;

import dev.docket.deployment.DataConflict;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.DeploymentRefusals;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Counts the instances or effects that conflict with a deployment, and keeps the first few ids of
 * each conflict.
 */
final class ConflictCollector {
  private final Map<List<String>, DataConflict> found = new LinkedHashMap<>();

  private final int maxIds;

  ConflictCollector() {
    this(DataConflict.MAX_IDS);
  }

  ConflictCollector(int maxIds) {
    this.maxIds = maxIds;
  }

  void add(String token, String message, Row instance) {
    add(new DataConflict(token, message, DataConflict.INSTANCE, 1, List.of(instance.id())));
  }

  void add(DataConflict conflict) {
    found.merge(
        List.of(conflict.token(), conflict.message()),
        conflict,
        (earlier, more) ->
            new DataConflict(
                earlier.token(),
                earlier.message(),
                earlier.kind(),
                earlier.count() + more.count(),
                earlier.ids().size() >= maxIds
                    ? earlier.ids()
                    : Stream.concat(earlier.ids().stream(), more.ids().stream())
                        .limit(maxIds)
                        .toList()));
  }

  List<DataConflict> all() {
    return List.copyOf(found.values());
  }

  void refuseIfAny() {
    if (!found.isEmpty()) {
      List<DataConflict> all = all();
      throw DeploymentRefusals.invalid(
          "The program would lose, change or invalidate stored data.\n"
              + all.stream().map(DataConflict::render).collect(Collectors.joining("\n")),
          all);
    }
  }
}
