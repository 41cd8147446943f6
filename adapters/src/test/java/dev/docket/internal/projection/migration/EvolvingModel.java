package dev.docket.internal.projection.migration;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** What a store of {@link EvolvingProgram}s should hold, worked out with no log and no ids. */
final class EvolvingModel {
  final Map<String, String> clients = new TreeMap<>();
  final Map<String, Invoice> invoices = new TreeMap<>();
  final Set<String> tags = new TreeSet<>();
  EvolvingProgram program = EvolvingProgram.FIRST;

  static final class Invoice {
    String client;
    String state = "draft";
    String code = "";
    String note = "";
    String label = "";
    Integer frozenTax;

    /** Its {@code net} as it last was after each number of migrations. */
    final Map<Integer, Integer> nets = new HashMap<>();

    /** The most migrations after which a request has written its {@code net}. */
    int writtenAfter;
  }

  int net(Invoice invoice) {
    return invoice.nets.get(program.additions().size());
  }

  void setNet(Invoice invoice, int net) {
    if (!Objects.equals(invoice.nets.put(program.additions().size(), net), net)) {
      invoice.writtenAfter = program.additions().size();
    }
  }

  int tax(Invoice invoice) {
    return invoice.frozenTax != null ? invoice.frozenTax : net(invoice) * program.rate();
  }

  void move(Invoice invoice, String state) {
    invoice.state = state;
    invoice.frozenTax = program.frozen().contains(state) ? tax(invoice) : null;
  }

  boolean accepts(EvolvingProgram next) {
    List<Integer> now = program.additions();
    int depth = next.additions().size();
    boolean nets =
        depth <= now.size()
            ? now.subList(0, depth).equals(next.additions())
                && invoices.values().stream().allMatch(each -> each.writtenAfter <= depth)
            : next.additions().subList(0, depth - 1).equals(now);
    return nets
        && (next.textCode()
            || invoices.values().stream().allMatch(each -> each.code.matches("[0-9]*")));
  }

  void deploy(EvolvingProgram next) {
    int depth = next.additions().size();
    for (Invoice invoice : invoices.values()) {
      int tax = tax(invoice);
      if (next.label() && !program.label()) {
        invoice.label = clients.get(invoice.client) + tax;
      }
      if (depth > program.additions().size()) {
        invoice.nets.put(depth, net(invoice) + next.additions().get(depth - 1));
      }
      invoice.frozenTax = next.frozen().contains(invoice.state) ? tax : null;
    }
    program = next;
  }

  /** Each column of each entity's list, in the order of ids. All names are the first program's. */
  Map<String, List<String>> columns() {
    Map<String, List<String>> columns = new TreeMap<>();
    BiConsumer<String, Function<Invoice, Object>> add =
        (name, value) ->
            columns.put(
                "invoice." + name,
                invoices.values().stream().map(value).map(Object::toString).toList());
    columns.put("invoice.id", List.copyOf(invoices.keySet()));
    add.accept("state", invoice -> invoice.state);
    add.accept("net", this::net);
    add.accept("tax", this::tax);
    add.accept("code", invoice -> invoice.code);
    if (!program.note().isEmpty()) {
      add.accept("note", invoice -> invoice.note);
    }
    if (program.label()) {
      add.accept("label", invoice -> invoice.label);
    }
    if (program.tags()) {
      columns.put("tag.id", List.copyOf(tags));
    }
    columns.put(
        "client.taxed",
        clients.keySet().stream()
            .map(
                id ->
                    invoices.values().stream()
                        .filter(each -> each.client.equals(id))
                        .mapToInt(this::tax)
                        .sum())
            .map(Object::toString)
            .toList());
    return columns;
  }
}
