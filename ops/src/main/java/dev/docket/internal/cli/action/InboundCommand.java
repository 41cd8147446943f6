package dev.docket.internal.cli.action;

import static java.util.Objects.requireNonNullElse;

import dev.docket.discovery.Manifest.InboundEntry;
import dev.docket.error.ErrorCode;
import dev.docket.inbound.InboundMessage;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.InputFiles;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.delivery.signature.SignatureScheme;
import dev.docket.port.Target;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inbound",
    description = "Signs a test message as a route's sender would, and sends it to a server.",
    footer = {
      "%nThe secret comes from the variable that the server reads for the route's target.",
      "%nExamples, with DOCKET_URL, DOCKET_TOKEN and DOCKET_TARGETS_PAYMENTS_SECRET set:",
      "  docket inbound billing.paid payment.json",
      "  docket inbound billing.paid payment.json --id evt_1",
      "  docket inbound code.opened issue.json --header x-github-event=issues"
    })
public final class InboundCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Parameters(index = "0", paramLabel = "ROUTE", description = "module.name")
  private String route;

  @Parameters(index = "1", paramLabel = "FILE", description = "The body, which is sent as it is.")
  private Path file;

  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "The message's id, a new one by default. Stripe's is in the body.")
  private String id = "msg_" + UUID.randomUUID();

  @Option(names = "--header", paramLabel = "NAME=VALUE", description = "A further header.")
  private Map<String, String> headers = new LinkedHashMap<>();

  @Override
  public Integer call() {
    ServerClient client = server.client();
    var lookup = new ManifestLookup(client, terminal);
    List<InboundEntry> routes =
        lookup.manifest().modules().stream().flatMap(module -> module.inbound().stream()).toList();
    InboundEntry entry = lookup.member("inbound route", route, routes, InboundEntry::route);
    byte[] body = InputFiles.bytes(file, InboundMessage.MAX_BYTES);
    headers.putAll(sign(entry, body));
    String[] pairs =
        headers.entrySet().stream()
            .flatMap(header -> Stream.of(header.getKey(), header.getValue()))
            .toArray(String[]::new);
    if (!Stream.of(pairs).allMatch(text -> text.matches("[ -~]+"))) {
      throw terminal.usageError("An id or a header must be printable ASCII.");
    }
    ServerClient.Reply reply = client.send("POST", entry.path(), body, pairs);
    reply
        .problem()
        .filter(problem -> problem.is(ErrorCode.MESSAGE_REFUSED))
        .ifPresent(
            problem ->
                terminal.note(
                    "An auditor of the tenant sees why with 'docket explain %s'. If there is no such record, that id is in the server's log."
                        .formatted(problem.metadata().get("errorId"))));
    terminal.line(reply.orElseThrow().path("result").asString());
    return ExitStatus.of(reply.ok());
  }

  private Map<String, String> sign(InboundEntry entry, byte[] body) {
    SignatureScheme scheme =
        SignatureScheme.all().stream()
            .filter(each -> each.name().equals(entry.verify()))
            .findFirst()
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "Only a built-in verifier's messages can be signed here, and the route uses "
                            + entry.verify()
                            + "."));
    String variable =
        "DOCKET_TARGETS_" + Target.fold(entry.target()).toUpperCase(Locale.ROOT) + "_SECRET";
    var target =
        new Target(
            entry.target(), Map.of("secret", requireNonNullElse(terminal.variable(variable), "")));
    Optional<String> obstacle = scheme.obstacle(target);
    if (obstacle.isPresent()) {
      throw terminal.usageError(
          "Set " + variable + " to the server's secret: " + obstacle.orElseThrow());
    }
    return scheme.sign(id, body, target, Instant.now());
  }
}
