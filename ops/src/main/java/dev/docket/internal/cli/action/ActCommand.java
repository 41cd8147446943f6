package dev.docket.internal.cli.action;

import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.ActionEntry.EvidenceEntry;
import dev.docket.discovery.InputEntry;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.cli.connection.ArgumentValues;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.InputFiles;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "act",
    description =
        "Takes one action on a server: on one instance, or on each that a filter selects.",
    footer = {
      "%nExamples, with DOCKET_URL and DOCKET_TOKEN set:",
      "  docket act product.create tea name='Green tea' price=4.50",
      "  docket act product.sell tea quantity=2 --key order-17",
      "  docket act product.sell tea quantity=200 --preflight",
      "  docket act product.receive tea quantity=10 --evidence note=delivery.pdf",
      "  docket act invoice.attach i1 pdf=@invoice.pdf",
      "  docket act product.update price=5 --where 'price<5' --dry-run"
    })
public final class ActCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;
  @Mixin private JobOptions job;

  @Parameters(
      index = "0",
      paramLabel = "ACTION",
      description = "module.entity.facet.action. The module and the facet may be left out.")
  private String action;

  @Parameters(
      index = "1..*",
      paramLabel = "[ID] NAME=VALUE",
      hideParamSyntax = true,
      description =
          "The instance, which create may leave out, then the inputs. A list is a,b,c or JSON. A file is @FILE.")
  private List<String> arguments = new ArrayList<>();

  @Option(names = "--id", paramLabel = "ID", description = "The instance, if its id holds '='.")
  private @Nullable String id;

  @Option(
      names = "--clear",
      paramLabel = "NAME",
      description = "Sends null, which in update clears the field.")
  private List<String> cleared = new ArrayList<>();

  @Option(
      names = "--evidence",
      paramLabel = "NAME=FILE",
      description =
          "A document. Its media type follows from the file's extension, or give NAME=FILE;type=TYPE.")
  private List<String> evidence = new ArrayList<>();

  @Option(
      names = "--if-version",
      paramLabel = "N",
      description = "Only if the instance has this version.")
  private @Nullable Long ifVersion;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "An idempotency key, with which a second call repeats nothing.")
  private @Nullable String key;

  @Option(
      names = {"--preflight", "--dry-run"},
      description = "Shows what would happen, and changes no instance.")
  private boolean preflight;

  @Option(names = "--json", description = "Prints the server's answer as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    ServerClient client = server.client();
    return job.given() ? actOnMany(client) : actOnOne(client);
  }

  private int actOnMany(ServerClient client) {
    if (id != null || ifVersion != null || !evidence.isEmpty() || isIdFirst()) {
      throw terminal.usageError(
          "An action on many instances takes no id, --if-version or --evidence.");
    }
    var manifest = new ManifestLookup(client, terminal);
    ActionEntry declared = manifest.action(action);
    ObjectNode request =
        job.request(manifest, declared).set("payload", payload(client, manifest, declared));
    // With a key, a retry while the server is busy cannot start a second job.
    request.put(
        "idempotencyKey",
        key == null && !request.path("resume").asBoolean() ? UUID.randomUUID().toString() : key);
    var printer = new JobPrinter(terminal, client.retryingWhileBusy(), json);
    return preflight ? printer.dryRun(request) : job.start(printer, request);
  }

  private int actOnOne(ServerClient client) {
    ObjectNode request = Json.object().put("source", "cli").put("idempotencyKey", key);
    request.putArray("commands").add(command(client, new ManifestLookup(client, terminal)));
    ServerClient.Reply reply =
        client.send("POST", preflight ? "/actions/preflight" : "/actions/execute", request);
    if (json) {
      terminal.json(reply.body());
    } else if (preflight) {
      new RecordPrinter(terminal).preflight(reply.orElseThrow());
    } else {
      new RecordPrinter(terminal)
          .record(reply.body().has("recordId") ? reply.body() : reply.orElseThrow());
    }
    return ExitStatus.of(reply.ok() && !reply.body().has("error"));
  }

  private ObjectNode command(ServerClient client, ManifestLookup manifest) {
    ActionEntry declared = manifest.action(action);
    String target = isIdFirst() ? arguments.get(0) : id;
    if (target == null && !declared.kind().equals("create")) {
      throw terminal.usageError("Give the id of the instance after " + action + ".");
    }
    ObjectNode command =
        Json.object()
            .put("action", declared.action())
            .put("id", target)
            .put("ifVersion", ifVersion);
    command.set("payload", payload(client, manifest, declared));
    ObjectNode documents = command.putObject("evidence");
    for (String argument : evidence) {
      var slot =
          manifest.member("evidence", name(argument), declared.evidence(), EvidenceEntry::name);
      setOnce(documents, slot.name(), document(value(argument)));
    }
    return command;
  }

  private boolean isIdFirst() {
    return id == null && !arguments.isEmpty() && !arguments.get(0).contains("=");
  }

  private ObjectNode payload(ServerClient client, ManifestLookup manifest, ActionEntry declared) {
    ObjectNode payload = Json.object();
    for (String argument : arguments.subList(isIdFirst() ? 1 : 0, arguments.size())) {
      InputEntry input =
          manifest.member("input", name(argument), declared.inputs(), InputEntry::name);
      JsonNode value = ArgumentValues.input(input, value(argument));
      setOnce(payload, input.name(), FileArgument.upload(input, value, client, key));
    }
    for (String name : cleared) {
      InputEntry input = manifest.member("input", name, declared.inputs(), InputEntry::name);
      setOnce(payload, input.name(), Json.NODES.nullNode());
    }
    return payload;
  }

  private void setOnce(ObjectNode object, String name, JsonNode value) {
    if (object.replace(name, value) != null) {
      throw terminal.usageError("'" + name + "' is given twice.");
    }
  }

  private String name(String pair) {
    if (!pair.contains("=")) {
      throw terminal.usageError("'" + pair + "' is not NAME=VALUE. Quote a value that has spaces.");
    }
    return pair.substring(0, pair.indexOf('='));
  }

  private static String value(String pair) {
    return pair.substring(pair.indexOf('=') + 1);
  }

  private static JsonNode document(String written) {
    FileArgument file = FileArgument.parse(written);
    byte[] content = InputFiles.bytes(file.path(), PreparedRequest.MAX_EVIDENCE_BYTES);
    return Json.object()
        .put("mediaType", file.mediaType())
        .put("base64", Base64.getEncoder().encodeToString(content));
  }
}
