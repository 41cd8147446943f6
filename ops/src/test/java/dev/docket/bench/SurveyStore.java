package dev.docket.bench;

import static dev.docket.bench.CommerceShop.CLERK;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.admission.ApplyGraph;
import dev.docket.api.Request;
import dev.docket.file.UploadFile;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.graph.GraphSpec;
import dev.docket.internal.json.Json;
import dev.docket.testing.TestGraphs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A shop with its sales, a file and a graph, all in proportion to one size. */
final class SurveyStore implements AutoCloseable {
  final String name;
  final int sales;
  final CommerceShop shop;
  final byte[] file;
  final Path program;
  private final List<ActionRecord> shipments;
  private final List<ActionRecord> issues;

  /** The URL is null for H2. */
  SurveyStore(String name, String databaseUrl, int sales) throws IOException {
    this.name = name;
    this.sales = sales;
    shop = new CommerceShop(databaseUrl, sales / 4, mail -> {}, TestGraphs.workersOf(graph("a")));
    shop.seed(sales, n -> List.of(shop.quote("o" + n, shop.anyCustomer())));
    shop.seed(sales, n -> List.of(CommerceShop.accept("o" + n)));
    shipments = shop.seed(sales, n -> List.of(CommerceShop.ship("o" + n)));
    issues = shop.seed(sales, n -> List.of(CommerceShop.issue("o" + n)));
    shop.seed(sales, n -> List.of(CommerceShop.pay("o" + n, "5.00")));
    program = Files.createDirectory(shop.folder.resolve("commerce"));
    for (var text : SamplePrograms.commerce().texts().entrySet()) {
      Files.writeString(program.resolve(Path.of(text.getKey()).getFileName()), text.getValue());
    }
    file = new byte[sales * 500];
    new Random(1).nextBytes(file);
    String handle = shop.docket.call(upload()).file();
    shop.commit(ActionCommand.of("billing.invoice.settlement.attach", "o0", Map.of("pdf", handle)));
    shop.docket.call(apply());
  }

  String anyOrder() {
    return "o" + CommerceShop.random(sales);
  }

  ActionRecord anyShipment() {
    return shipments.get(CommerceShop.random(sales));
  }

  ActionRecord anyIssue() {
    return issues.get(CommerceShop.random(sales));
  }

  String acceptedOrder() {
    String order = "n" + shop.serial();
    shop.commit(shop.quote(order, shop.anyCustomer()), CommerceShop.accept(order));
    return order;
  }

  /**
   * Leaves the tables that a request fills on demand one write behind the log, as in a shop that is
   * in use.
   */
  Request<?> afterAWrite(Request<?> request) {
    shop.docket.call(request);
    shop.commit(limit());
    return request;
  }

  ActionCommand limit() {
    return ActionCommand.of(
        "customers.customer.credit.setLimit",
        shop.anyCustomer(),
        Map.of("limit", 1_000_000 + shop.serial()));
  }

  UploadFile upload() {
    return new UploadFile(CLERK, "scan.pdf", "application/pdf", new ByteArrayInputStream(file));
  }

  /** One that differs from every earlier one. */
  GraphSpec newGraph() {
    return graph("done" + shop.serial());
  }

  ApplyGraph apply() {
    return new ApplyGraph(
        CLERK, "default", newGraph(), Json.NODES.nullNode(), false, null, "k" + shop.serial());
  }

  String newGraphFile() {
    try {
      return Files.write(shop.folder.resolve("graph.json"), Json.bytes(newGraph().toJson()))
          .toString();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  String newFile() {
    return shop.folder.resolve("out" + shop.serial()).toString();
  }

  private GraphSpec graph(String last) {
    var steps = IntStream.range(0, sales / 20).mapToObj(n -> TestGraphs.step("s" + n));
    return TestGraphs.graph(
        "null",
        TestGraphs.seq("main", Stream.concat(steps, Stream.of(TestGraphs.succeed(last))).toList()));
  }

  @Override
  public void close() {
    shop.close();
  }
}
