package dev.docket.internal.store;

import dev.docket.action.ActionCommand;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/** What lots.yaml should answer, worked out from plain lists. It makes random commands. */
final class LotModel {

  static final List<String> PRODUCTS = List.of("p0", "p1", "p2");

  /** In Swedish order, which ignores case and puts ä after z. */
  private static final List<String> NAMES = List.of("", "a", "ab", "z", "ä");

  private static final int CODES = 5;
  private static final LocalDate START = LocalDate.of(1969, 12, 25);

  private static final class Lot {
    String id;
    String product;
    String code;
    String name;
    LocalDate receivedOn;
    BigDecimal cost;
    long quantity;
    long picked;

    long left() {
      return quantity - picked;
    }
  }

  /** A command, and the output that it must have. */
  record Expectation(ActionCommand command, Map<String, Object> output) {}

  private final Random random;

  /** Oldest first. */
  private final List<Lot> lots = new ArrayList<>();

  private int made;

  LotModel(long seed) {
    random = new Random(seed);
  }

  Expectation next() {
    int kind = random.nextInt(20);
    if (kind < 9 || lots.isEmpty()) {
      var lot = new Lot();
      lot.id = "l" + made++;
      lots.add(lot);
      return write("create", lot);
    }
    Lot lot = pick(lots);
    if (kind < 12) {
      List<Lot> coded = lots.stream().filter(each -> each.code != null).toList();
      return write("update", kind > 9 && !coded.isEmpty() ? pick(coded) : lot);
    }
    if (kind == 12 && lot.picked == 0) {
      lots.remove(lot);
      return expect("lot", "delete", lot.id, Map.of(), Map.of());
    }
    String product = pick(PRODUCTS);
    if (kind < 15) {
      return take(product, 1 + random.nextInt(random.nextInt(8) == 0 ? 150 : 6));
    }
    if (kind < 17) {
      return expect(
          "product",
          "show",
          product,
          Map.of(),
          Map.of("open", ids(open(product)), "named", ids(named(product))));
    }
    String code = "c" + random.nextInt(CODES);
    String holder =
        lots.stream()
            .filter(each -> code.equals(each.code))
            .map(each -> each.id)
            .findAny()
            .orElse("");
    return expect(
        "site", "find", "s", Map.of("code", code.toUpperCase(Locale.ROOT)), Map.of("lot", holder));
  }

  /** For each product: its stock, oldest date, dearest cost and open lots. Then the site's date. */
  List<String> totals() {
    List<String> totals = new ArrayList<>();
    for (String product : PRODUCTS) {
      totals.add(
          "%s %s %s %s"
              .formatted(
                  open(product).stream().mapToLong(lot -> lot.quantity).sum(),
                  oldest(open(product)),
                  of(product)
                      .filter(lot -> lot.left() > 1 && lot.cost != null)
                      .map(lot -> lot.cost.setScale(1, RoundingMode.HALF_EVEN))
                      .max(Comparator.naturalOrder())
                      .orElse(null),
                  open(product).size()));
    }
    totals.add(oldest(PRODUCTS.stream().flatMap(product -> open(product).stream()).toList()));
    return totals;
  }

  private static String oldest(List<Lot> lots) {
    return String.valueOf(
        lots.stream()
            .map(lot -> lot.receivedOn)
            .filter(Objects::nonNull)
            .min(Comparator.naturalOrder())
            .orElse(null));
  }

  private Expectation write(String action, Lot lot) {
    String code = "c" + random.nextInt(CODES);
    lot.code = lots.stream().anyMatch(other -> code.equals(other.code)) ? null : code;
    lot.product = orAbsent(random.nextBoolean() ? "p0" : pick(PRODUCTS));
    lot.name = orAbsent(pick(NAMES));
    lot.receivedOn = orAbsent(START.plusDays(random.nextInt(300)));
    lot.cost =
        orAbsent(BigDecimal.valueOf((random.nextInt(9) - 4) * pick(List.of(1L, 64L, 100_000L)), 2));
    lot.quantity = lot.picked + random.nextInt(5);
    Map<String, Object> payload = new HashMap<>();
    payload.put("code", lot.code);
    payload.put("product", lot.product);
    payload.put(
        "name",
        lot.name != null && random.nextBoolean() ? lot.name.toUpperCase(Locale.ROOT) : lot.name);
    payload.put("receivedOn", Objects.toString(lot.receivedOn, null));
    payload.put("cost", Objects.toString(lot.cost, null));
    payload.put("quantity", lot.quantity);
    return expect("lot", action, lot.id, payload, Map.of());
  }

  private Expectation take(String product, long quantity) {
    List<Lot> used = new ArrayList<>();
    long wanted = quantity;
    for (Lot lot : open(product)) {
      long taken = Math.min(wanted, lot.left());
      if (taken > 0) {
        used.add(lot);
        lot.picked += taken;
        wanted -= taken;
      }
    }
    return expect(
        "line",
        "create",
        "n" + made++,
        Map.of("product", product, "quantity", quantity),
        Map.of("lots", ids(used)));
  }

  private List<Lot> open(String product) {
    return of(product)
        .filter(lot -> lot.left() > 0)
        .sorted(
            Comparator.comparing(
                lot -> lot.receivedOn, Comparator.nullsLast(Comparator.naturalOrder())))
        .toList();
  }

  private List<Lot> named(String product) {
    return of(product)
        .sorted(
            Comparator.<Lot>comparingInt(lot -> lot.name == null ? 1 : -NAMES.indexOf(lot.name))
                .thenComparing(lot -> lot.cost, Comparator.nullsLast(Comparator.naturalOrder()))
                .thenComparingLong(Lot::left))
        .toList();
  }

  private Stream<Lot> of(String product) {
    return lots.stream().filter(lot -> product.equals(lot.product));
  }

  private static List<String> ids(List<Lot> lots) {
    return lots.stream().map(lot -> lot.id).toList();
  }

  static Expectation expect(
      String entity,
      String action,
      String id,
      Map<String, Object> payload,
      Map<String, Object> output) {
    return new Expectation(
        ActionCommand.of("s." + entity + ".identity." + action, id, payload), output);
  }

  private <T> T pick(List<T> among) {
    return among.get(random.nextInt(among.size()));
  }

  private <T> T orAbsent(T value) {
    return random.nextInt(10) == 0 ? null : value;
  }
}
