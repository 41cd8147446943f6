package dev.docket.internal.projection.replay;

import dev.docket.audit.ReplayReport;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins the reports of several logs. The position is the first one's. */
public final class ReplayReports {

  private ReplayReports() {}

  public static ReplayReport join(List<ReplayReport> each) {
    return each.size() == 1
        ? each.get(0)
        : new ReplayReport(
            each.get(0).position(),
            sum(each, ReplayReport::replayed),
            sum(each, ReplayReport::identical),
            sum(each, ReplayReport::divergedCount),
            sum(each, ReplayReport::erased),
            sum(each, ReplayReport::skipped),
            listed(each, ReplayReport::diverged),
            rules(each),
            admissions(each.stream().flatMap(own -> Stream.ofNullable(own.admissions())).toList()));
  }

  private static List<ReplayReport.Rule> rules(List<ReplayReport> each) {
    Map<String, ReplayReport.Rule> byName = new TreeMap<>();
    each.forEach(
        own ->
            own.rules()
                .forEach(
                    rule ->
                        byName.merge(
                            rule.rule(),
                            rule,
                            (first, next) ->
                                new ReplayReport.Rule(
                                    first.rule(),
                                    first.count() + next.count(),
                                    first.recordIds()))));
    return byName.values().stream()
        .sorted(Comparator.comparingLong(ReplayReport.Rule::count).reversed())
        .toList();
  }

  private static ReplayReport.@Nullable Admissions admissions(List<ReplayReport.Admissions> each) {
    return each.isEmpty()
        ? null
        : new ReplayReport.Admissions(
            sum(each, ReplayReport.Admissions::replayed),
            sum(each, ReplayReport.Admissions::identical),
            sum(each, ReplayReport.Admissions::divergedCount),
            listed(each, ReplayReport.Admissions::diverged));
  }

  private static <T, E> List<E> listed(List<T> each, Function<T, List<E>> items) {
    return each.stream().map(items).flatMap(List::stream).limit(ReplayReport.MAX_LISTED).toList();
  }

  private static <T> long sum(List<T> each, ToLongFunction<T> count) {
    return each.stream().mapToLong(count).sum();
  }
}
