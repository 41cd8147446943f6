package dev.docket.bench;

import static java.util.stream.Collectors.joining;

import dev.docket.bench.SurveyClients.Via;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Times each {@link SurveyFeature} through each interface that offers it, on both databases at two
 * sizes, and lists the features by their distance from what the work needs.
 */
final class SurveyBench {
  private static final int SALES = Integer.getInteger("sales", 2_000);
  private static final int ROUNDS = Integer.getInteger("rounds", 40);

  /** A cell that has taken this long in all gets no more calls. */
  private static final double CELL_SECONDS = ROUNDS * 0.01;

  /** So that neither a first call, which may fill a table, nor one pause is a cell's median. */
  private static final int MIN_CALLS = 6;

  /** What a row or event may cost, from the database to the answer. */
  private static final double MS_PER_ROW = 0.01;

  private final List<SurveyClients> stores = new ArrayList<>();
  private final Map<Cell, List<Double>> seconds = new HashMap<>();

  private record Cell(SurveyFeature feature, Via via, SurveyClients clients) {}

  private SurveyBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    var bench = new SurveyBench();
    String only = System.getProperty("features", "");
    List<SurveyFeature> features =
        SurveyFeature.ALL.stream()
            .filter(
                feature ->
                    SurveyFeature.ALL.indexOf(feature) < 2
                        || Pattern.compile(only).matcher(feature.name()).find())
            .toList();
    try {
      for (String database : System.getProperty("only", "postgres,h2").split(",", -1)) {
        for (int sales : List.of(SALES / 10, SALES)) {
          Bench.note(database + ": making " + sales + " sales");
          String url = database.equals("h2") ? null : postgres.newDatabase();
          bench.stores.add(new SurveyClients(new SurveyStore(database + " " + sales, url, sales)));
        }
      }
      bench.measure(features);
      bench.print(features);
    } finally {
      bench.stores.forEach(SurveyClients::close);
    }
  }

  private void measure(List<SurveyFeature> features) throws Exception {
    List<Cell> cells = new ArrayList<>();
    for (SurveyFeature feature : features) {
      for (Via via : EnumSet.range(Via.BUS, Via.COMMAND)) {
        stores.forEach(clients -> cells.add(new Cell(feature, via, clients)));
      }
    }
    for (int round = 1; round <= ROUNDS; round++) {
      Bench.note("round " + round + " of " + ROUNDS);
      for (Iterator<Cell> open = cells.iterator(); open.hasNext(); ) {
        if (!call(open.next())) {
          open.remove();
        }
      }
    }
    for (SurveyFeature feature : features) {
      call(new Cell(feature, Via.LAUNCH, stores.get(0)));
    }
  }

  /** Returns whether the cell takes further calls. */
  private boolean call(Cell cell) throws Exception {
    Measurements.Work work = cell.clients.prepare(cell.feature, cell.via);
    if (work == null) {
      return false;
    }
    List<Double> own = seconds.computeIfAbsent(cell, first -> new ArrayList<>());
    own.add(Measurements.seconds(work));
    boolean readsAll = cell.feature.request() == null && cell.feature.rowsPerSale() > 0;
    return (!readsAll && own.size() < MIN_CALLS)
        || own.stream().mapToDouble(each -> each).sum() < CELL_SECONDS;
  }

  /** The median of the later half of its calls, or NaN. */
  private double ms(Cell cell) {
    List<Double> own = seconds.getOrDefault(cell, List.of(Double.NaN));
    var later = new Measurements();
    own.subList(own.size() / 2, own.size()).forEach(later::add);
    return 1e3 * later.median();
  }

  /** The time over the need: the interface's lightest call, and a fixed cost for each row. */
  private double distance(Cell cell) {
    SurveyFeature feature = cell.feature;
    SurveyFeature lightest =
        feature.writes() ? SurveyFeature.LIGHTEST_WRITE : SurveyFeature.LIGHTEST_READ;
    Via via = cell.via == Via.WEBSOCKET ? Via.HTTP : cell.via;
    double rows = feature.rows() + feature.rowsPerSale() * cell.clients.store.sales;
    return ms(cell) / (ms(new Cell(lightest, via, cell.clients)) + rows * MS_PER_ROW);
  }

  private Cell worst(SurveyFeature feature) {
    return seconds.keySet().stream()
        .filter(cell -> cell.feature == feature && cell.via != Via.LAUNCH)
        .max(Comparator.comparingDouble(this::distance))
        .orElseThrow();
  }

  private void print(List<SurveyFeature> features) {
    System.out.println(
        "\nEach cell gives ms on: "
            + stores.stream().map(clients -> clients.store.name).collect(joining(", ")));
    Measurements.table(
        Stream.concat(
                Stream.of("Feature", "Worst distance"), Stream.of(Via.values()).map(Via::name))
            .toArray(String[]::new));
    for (Cell worst :
        features.stream()
            .map(this::worst)
            .sorted(Comparator.comparingDouble(this::distance).reversed())
            .toList()) {
      List<String> row = new ArrayList<>(List.of(worst.feature.name()));
      row.add(
          Measurements.text("%.1f×, %s, %s", distance(worst), worst.via, worst.clients.store.name));
      for (Via via : Via.values()) {
        row.add(
            stores.stream()
                .map(clients -> ms(new Cell(worst.feature, via, clients)))
                .filter(ms -> !ms.isNaN())
                .map(ms -> Measurements.text(ms < 10 ? "%.1f" : "%.0f", ms))
                .collect(joining(", ")));
      }
      Measurements.row(row.toArray(String[]::new));
    }
  }
}
