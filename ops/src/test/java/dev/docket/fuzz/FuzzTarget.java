package dev.docket.fuzz;

import dev.docket.error.RefusedException;
import dev.docket.fixtures.scenario.ScenarioTexts;
import dev.docket.internal.node.channel.PeerFrames;
import dev.docket.internal.node.forwarding.ForwardedBodies;
import dev.docket.internal.store.SampleBlocks;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What is fuzzed: each reader of input, its samples, and the packages that guide the fuzzer. */
enum FuzzTarget {
  PROGRAM(LanguageReaders::program, SeedCorpus::programs, "internal.blueprint"),
  EXPRESSION(LanguageReaders::expression, "expressions.txt", "internal.blueprint.expression"),
  TEMPLATE(LanguageReaders::template, "templates.txt", "internal.blueprint.template"),
  CRON(LanguageReaders::cron, "cron.txt", "com.cronutils"),
  SCENARIO(ScenarioTexts::isValid, SeedCorpus::scenarios, "fixtures.scenario"),
  QUERY(RequestReaders::query, "queries.ndjson", "query", "internal.projection.query"),
  CURSOR(RequestReaders::cursor, "cursors.ndjson", "internal.projection.query"),
  SEARCH(RequestReaders::search, "searches.txt", "internal.projection.table"),
  ACTION(RequestReaders::action, "actions.ndjson", "action", "internal.action"),
  RPC(RequestReaders::rpc, SeedCorpus::messages, "internal.transport", "graph"),
  SIGNATURE(WebhookReaders::headers, WebhookReaders::signedHeaders, "internal.delivery.signature"),
  INBOUND(WebhookReaders::body, "inbound.txt", "internal.delivery", "internal.blueprint.model"),
  CSV(CsvReaders::cells, SeedCorpus::tables, "internal.cli.csv"),
  LOAD(CsvReaders::load, SeedCorpus::tables, "internal.cli.csv", "internal.cli.load"),
  FRAME(PeerFrames::read, PeerFrames::samples, "internal.node.channel"),
  FORWARDED(ForwardedBodies::read, SeedCorpus::forwarded, "action", "identity", "internal.json"),
  BLOCK(SampleBlocks::unpacks, SeedCorpus::blocks, "internal.store", "internal.log"),
  IMPORT(RechainedExport::verifies, () -> List.of(SeedCorpus.export()), "proof", "internal.log"),
  /** An export whose hashes are made right, so that its events get past the chain's check. */
  FORGERY(
      RechainedExport::verifiesRechained,
      () -> List.of(RechainedExport.of(SeedCorpus.export())),
      "proof",
      "internal.log",
      "internal.action.instance");

  /** Gives one input to Docket. */
  interface Reader {
    /** False for a clear refusal. It throws for anything else, and for a wrong answer. */
    boolean accepts(byte[] input) throws Exception;
  }

  private final Reader reader;
  private final Supplier<List<byte[]>> samples;
  private final List<String> packages;

  FuzzTarget(Reader reader, Supplier<List<byte[]>> samples, String... packages) {
    this.reader = reader;
    this.samples = samples;
    this.packages = List.of(packages);
  }

  FuzzTarget(Reader reader, String linesOfSamples, String... packages) {
    this(reader, () -> SeedCorpus.lines(linesOfSamples), packages);
  }

  List<byte[]> samples() {
    return samples.get();
  }

  /** The classes whose coverage guides the fuzzer. */
  String guides() {
    return packages.stream()
        .map(name -> (name.startsWith("com.") ? "" : "dev.docket.") + name + ".**")
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Tracing comparisons finds a text's keywords, but costs more than a large reader's own work. */
  boolean tracesComparisons() {
    return this != PROGRAM && this != SCENARIO;
  }

  /** Reading takes time in proportion to size, and the fuzzer favours large inputs. */
  int maxBytes() {
    return this == IMPORT || this == FORGERY ? 64 << 10 : 4 << 10;
  }

  boolean accepts(byte[] input) throws Exception {
    try {
      return reader.accepts(input);
    } catch (RefusedException refused) {
      require(
          refused.problem().status() < 500 && !refused.problem().message().isBlank(),
          refused.problem());
      return false;
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  static void require(boolean right, Object answer) {
    if (!right) {
      throw new IllegalStateException("Neither a right answer nor a clear refusal: " + answer);
    }
  }
}
