package dev.docket.internal.projection.migration;

import dev.docket.deployment.BlueprintDiff;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.MigratedField;
import dev.docket.deployment.Restatement;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Adds up, by token, what the logs have counted while they prepared. */
record DeploymentTotals(List<Preparation> logs) {
  List<BlueprintDiff.Hidden> hidden() {
    return merged(
        Preparation::hidden,
        BlueprintDiff.Hidden::token,
        (one, other) ->
            new BlueprintDiff.Hidden(one.token(), one.kind(), one.count() + other.count()));
  }

  List<Restatement> restated() {
    return merged(
        log -> log.outcome().restated(),
        Restatement::token,
        (one, other) ->
            new Restatement(
                one.token(),
                one.count() + other.count(),
                first(DataConflict.MAX_IDS, one.ids(), other.ids())));
  }

  List<MigratedField> migrated() {
    return merged(
            log -> log.outcome().migrated(),
            MigratedField::token,
            (one, other) ->
                new MigratedField(
                    one.token(),
                    one.count() + other.count(),
                    first(MigratedField.MAX_EXAMPLES, one.examples(), other.examples())))
        .stream()
        .sorted(Comparator.comparing(MigratedField::token))
        .toList();
  }

  private <T> List<T> merged(
      Function<Preparation, List<T>> counts, Function<T, String> token, BinaryOperator<T> sum) {
    Map<String, T> byToken = new LinkedHashMap<>();
    logs.forEach(
        log -> counts.apply(log).forEach(each -> byToken.merge(token.apply(each), each, sum)));
    return List.copyOf(byToken.values());
  }

  private static <T> List<T> first(int limit, List<T> some, List<T> more) {
    return Stream.concat(some.stream(), more.stream()).limit(limit).toList();
  }
}
