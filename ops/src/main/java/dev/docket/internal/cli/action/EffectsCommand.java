package dev.docket.internal.cli.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.RecordExplanation;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ListEffects;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
    name = "effects",
    description = "Lists, retries and cancels a tenant's effects. It needs an operator's token.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      EffectsCommand.Listing.class,
      EffectsCommand.Show.class,
      EffectsCommand.Retry.class,
      EffectsCommand.Cancel.class
    },
    footer = {
      "%nExamples:",
      "  docket effects list --status failed --url http://127.0.0.1:8080",
      "  docket effects retry 0195a1c2-7f3e-7b10-9a55-3c1d2e4f5a6b --url http://127.0.0.1:8080"
    })
public final class EffectsCommand {
  private EffectsCommand() {}

  @Command(name = "list", description = "Lists effects, newest first.")
  static final class Listing implements Runnable {
    @Mixin private Terminal terminal;
    @Mixin private ServerOptions server;

    @Option(
        names = "--status",
        paramLabel = "STATUS",
        description = "pending, delivered, failed, cancelled, or refused for a refused return.")
    private @Nullable String status;

    @Option(names = "--target", paramLabel = "NAME", description = "Only those for this target.")
    private @Nullable String target;

    @Option(
        names = "--limit",
        paramLabel = "N",
        description = "Default: " + ListEffects.DEFAULT_LIMIT + ".")
    private int limit = ListEffects.DEFAULT_LIMIT;

    @Option(names = "--before", paramLabel = "N", description = "Goes on from an earlier page.")
    private @Nullable Long before;

    @Option(names = "--json", description = "Prints the page as JSON.")
    private boolean json;

    @Override
    public void run() {
      String filters =
          parameter("status", status) + parameter("target", target) + parameter("before", before);
      JsonNode answer = server.client().get("/effects?limit=" + limit + filters);
      if (json) {
        terminal.json(answer);
        return;
      }
      ListEffects.Page page = Json.MAPPER.treeToValue(answer, ListEffects.Page.class);
      page.effects().forEach(effect -> terminal.line(describe(effect)));
      if (page.effects().isEmpty()) {
        terminal.note("There are no such effects.");
      } else if (page.next() != null) {
        terminal.note("For more, add --before " + page.next());
      }
    }

    private static String parameter(String name, @Nullable Object value) {
      return value == null ? "" : "&" + name + "=" + URLEncoder.encode(value.toString(), UTF_8);
    }
  }

  @Command(
      name = "show",
      description = "Prints an effect's attempts, return and interventions as JSON.")
  static final class Show implements Runnable {
    @Mixin private Terminal terminal;
    @Mixin private ServerOptions server;

    @Parameters(paramLabel = "ID", description = "The effect's id.")
    private String id;

    @Override
    public void run() {
      terminal.json(server.client().get(path(id)));
    }
  }

  @Command(
      name = "retry",
      description = "Tries failed effects again, or sends their refused returns again.")
  static final class Retry extends EffectOperation {}

  @Command(name = "cancel", description = "Cancels effects and their returns for good.")
  static final class Cancel extends EffectOperation {}

  /**
   * Applies the operation that the subcommand is named for to each effect in turn, and stops at the
   * first refusal.
   */
  abstract static class EffectOperation implements Runnable {
    @Spec private CommandSpec spec;
    @Mixin private Terminal terminal;
    @Mixin private ServerOptions server;

    @Parameters(paramLabel = "ID", arity = "1..*", description = "The effects' ids.")
    private List<String> ids;

    @Override
    public void run() {
      ServerClient client = server.client();
      for (String id : ids) {
        terminal.line(
            describe(client.post(path(id) + "/" + spec.name(), null, EffectSummary.class)));
      }
    }
  }

  private static String path(String id) {
    return "/effects/" + URLEncoder.encode(id, UTF_8);
  }

  private static String describe(EffectSummary effect) {
    var line = new StringBuilder("%s  %-9s  ".formatted(effect.effectId(), effect.status()));
    line.append("%s.%s on %s".formatted(effect.action(), effect.name(), effect.id()));
    line.append("  attempts: ").append(effect.attempts());
    if (effect.dueAt() != null) {
      line.append("  due: ").append(effect.dueAt());
    }
    if (effect.error() != null) {
      line.append("  ").append(effect.error().code());
    }
    RecordExplanation.Return returned = effect.returned();
    if (returned != null) {
      String code = returned.error() == null ? "" : " " + returned.error().code();
      line.append("  %s: %s%s".formatted(returned.on(), returned.status(), code));
    }
    return line.toString();
  }
}
