package dev.docket.internal.projection.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Applies random chains of changes, renames and rollbacks to a store with data, some of them cut
 * short and tried again, and erases values in between. After each, queries, {@code asOf}, rebuild
 * and replay must agree with the model. {@code -Dseeds=N} runs more chains.
 */
class ProgramChangesTest {
  private static final int DEPLOYMENTS = 12;
  private static final List<String> STATES = List.of("draft", "issued", "paid");

  private final EvolvingModel model = new EvolvingModel();
  private final List<EvolvingProgram> deployed = new ArrayList<>(List.of(EvolvingProgram.FIRST));
  private final Map<Long, Map<String, List<String>>> shown = new TreeMap<>();
  private Billing billing;
  private Random random;
  private int created;

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theStoreAgreesWithTheModel(int seed) {
    random = new Random(seed * 7919L);
    try (var opened =
        new Billing(
            TestDatabases.create(seed % 3 == 0 ? DatabaseVendor.POSTGRESQL : DatabaseVendor.H2))) {
      billing = opened;
      billing.deploy(model.program.text());
      for (String id : List.of("a", "b")) {
        send("client.create", id, Map.of("name", id));
        model.clients.put(id, id);
      }
      for (int step = 1; step <= DEPLOYMENTS; step++) {
        int writes = step == 1 ? 8 : random.nextInt(5);
        IntStream.range(0, writes).forEach(each -> write());
        shown.put(billing.position(), model.columns());
        deploy(
            step > 2 && random.nextInt(5) < 2
                ? deployed.get(Math.max(0, deployed.size() - 2 - random.nextInt(3)))
                : model.program.changed(random, step));
        shown.put(billing.position(), model.columns());
        billing.assertLasting(this::compare);
      }
    }
  }

  private void deploy(EvolvingProgram next) {
    if (!model.accepts(next)) {
      assertThat(Billing.conflicts(() -> billing.deploy(next.text()))).isNotEmpty();
    } else if (!next.equals(model.program) && random.nextInt(5) == 0) {
      billing.race(
          () -> {
            throw new IllegalStateException("killed");
          });
      assertThatThrownBy(() -> billing.deploy(next.text()))
          .hasMessageContaining("could not finish");
      write();
      deploy(next);
    } else if (!next.equals(model.program)) {
      billing.race(this::changeWhatNoCheckReads);
      assertThat(billing.deploy(next.text()).rollbackTo())
          .isEqualTo(deployed.contains(next) ? deployed.lastIndexOf(next) + 1L : null);
      model.deploy(next);
      deployed.add(next);
    }
  }

  private void write() {
    String id = anyInvoice();
    int kind = random.nextInt(9);
    if (id == null || kind < 2) {
      id = "i" + (100 + created++);
      var invoice = new EvolvingModel.Invoice();
      invoice.client = random.nextBoolean() ? "a" : "b";
      model.setNet(invoice, random.nextInt(100));
      model.invoices.put(id, invoice);
      send("invoice.create", id, Map.of("client", invoice.client, "net", model.net(invoice)));
      changeWhatNoCheckReads();
      return;
    }
    EvolvingModel.Invoice invoice = model.invoices.get(id);
    int number = random.nextInt(100);
    if (kind == 2) {
      model.invoices.remove(id);
      send("invoice.delete", id, Map.of());
    } else if (kind == 3) {
      model.setNet(invoice, number);
      send("invoice.update", id, Map.of("net", number));
    } else if (kind == 4) {
      invoice.code = model.program.textCode() && number < 30 ? "x" + number : "" + number;
      send(
          "invoice.update",
          id,
          Map.of("code", model.program.textCode() ? invoice.code : (Object) number));
    } else if (kind == 5 && model.program.tags()) {
      model.tags.add("t" + (100 + created));
      send("tag.create", "t" + (100 + created++), Map.of());
    } else if (kind == 6) {
      erase(id);
    } else {
      changeWhatNoCheckReads();
    }
  }

  private void erase(String id) {
    send("invoice.erase", id, Map.of());
    model.invoices.get(id).code = "";
    model.invoices.get(id).note = "";
    for (Map<String, List<String>> then : shown.values()) {
      int row = then.get("invoice.id").indexOf(id);
      for (String column : row < 0 ? List.<String>of() : List.of("invoice.code", "invoice.note")) {
        then.computeIfPresent(
            column,
            (name, values) ->
                IntStream.range(0, values.size())
                    .mapToObj(each -> each == row ? "" : values.get(each))
                    .toList());
      }
    }
  }

  /** Writes that cannot make a deployment fail, so they may race one. */
  private void changeWhatNoCheckReads() {
    String name = "n" + random.nextInt(100) + "-";
    model.clients.put("a", name);
    send("client.update", "a", Map.of("name", name));
    String id = anyInvoice();
    if (id != null) {
      EvolvingModel.Invoice invoice = model.invoices.get(id);
      model.move(invoice, STATES.get(random.nextInt(3)));
      send("invoice." + invoice.state, id, Map.of());
      if (!model.program.note().isEmpty()) {
        invoice.note = name;
        send("invoice.update", id, Map.of(model.program.note(), name));
      }
    }
  }

  private String anyInvoice() {
    List<String> ids = List.copyOf(model.invoices.keySet());
    return ids.isEmpty() ? null : ids.get(random.nextInt(ids.size()));
  }

  private void send(String action, String id, Map<String, ?> payload) {
    String[] parts = action.split("\\.");
    String facet = STATES.contains(parts[1]) ? model.program.name("flow") : "identity";
    String verb = parts[1].equals("issued") ? model.program.name("issued") : parts[1];
    billing.commit(
        ActionCommand.of(
            String.join(".", model.program.entity(parts[0]), facet, verb), id, payload));
  }

  /** The past is compared in the columns that there were both then and now. */
  private void compare() {
    model
        .columns()
        .forEach(
            (column, values) -> {
              String entity = model.program.entity(column.split("\\.")[0]);
              String field = column.split("\\.")[1].replace("note", model.program.note());
              assertThat(billing.column(entity, field))
                  .as("%s after %s", column, deployed)
                  .isEqualTo(renamed(values));
              shown.forEach(
                  (position, then) -> {
                    if (then.containsKey(column)) {
                      assertThat(billing.columnAt(position, entity, field))
                          .as("%s at %s after %s", column, position, deployed)
                          .isEqualTo(renamed(then.get(column)));
                    }
                  });
            });
  }

  private List<String> renamed(List<String> values) {
    return values.stream().map(model.program::choice).toList();
  }
}
