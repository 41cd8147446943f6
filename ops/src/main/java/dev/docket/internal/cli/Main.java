package dev.docket.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.internal.cli.action.ActCommand;
import dev.docket.internal.cli.action.EffectsCommand;
import dev.docket.internal.cli.action.ExplainCommand;
import dev.docket.internal.cli.action.InboundCommand;
import dev.docket.internal.cli.action.JobsCommand;
import dev.docket.internal.cli.action.SchedulesCommand;
import dev.docket.internal.cli.action.SubjectCommand;
import dev.docket.internal.cli.adopt.AdoptCommand;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.generate.GenerateCommand;
import dev.docket.internal.cli.graph.GraphCommand;
import dev.docket.internal.cli.graph.RpcCommand;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.load.LoadCommand;
import dev.docket.internal.cli.maintenance.CheckpointCommand;
import dev.docket.internal.cli.maintenance.ErasuresCommand;
import dev.docket.internal.cli.maintenance.ExportCommand;
import dev.docket.internal.cli.maintenance.ImportCommand;
import dev.docket.internal.cli.maintenance.RebuildCommand;
import dev.docket.internal.cli.maintenance.UpgradeCommand;
import dev.docket.internal.cli.maintenance.VerifyCommand;
import dev.docket.internal.cli.program.CheckCommand;
import dev.docket.internal.cli.program.DeployCommand;
import dev.docket.internal.cli.program.InitCommand;
import dev.docket.internal.cli.program.ReplayCommand;
import dev.docket.internal.cli.program.TestCommand;
import dev.docket.internal.cli.query.DownloadCommand;
import dev.docket.internal.cli.query.QueryCommand;
import dev.docket.internal.cli.serve.DemoCommand;
import dev.docket.internal.cli.serve.ServeCommand;
import dev.docket.internal.cli.serve.TokenCommand;
import dev.docket.internal.cli.tenant.TenantCommand;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line's entry point. */
@Command(
    name = "docket",
    description = "Runs a business described in YAML, with every decision recorded.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    usageHelpWidth = 100,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nExit status: 0 when all is well, 1 on a finding or refusal, 2 on a wrong call.")
public final class Main implements Terminal.Environment {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          InitCommand.class,
          AdoptCommand.class,
          ServeCommand.class,
          CheckCommand.class,
          DeployCommand.class,
          TestCommand.class,
          GenerateCommand.class,
          ReplayCommand.class,
          EffectsCommand.class,
          SchedulesCommand.class,
          JobsCommand.class,
          TokenCommand.class,
          VerifyCommand.class,
          CheckpointCommand.class,
          RebuildCommand.class,
          UpgradeCommand.class,
          ExportCommand.class,
          ImportCommand.class,
          ErasuresCommand.class,
          TenantCommand.class,
          ActCommand.class,
          InboundCommand.class,
          QueryCommand.class,
          DownloadCommand.class,
          ExplainCommand.class,
          SubjectCommand.class,
          LoadCommand.class,
          GraphCommand.class,
          RpcCommand.class,
          WarmUpCommand.class,
          CompletionCommand.class);

  /** The end of an argument that a usage error must not quote. */
  private static final Pattern MAY_HOLD_PASSWORD =
      Pattern.compile("(?is)(?<=://)[^/]*:.*@.*|(?<=password=).+|(?<=jdbc:).*@.*");

  private final Map<String, String> environment;

  private Main(Map<String, String> environment) {
    this.environment = environment;
  }

  public static void main(String[] arguments) {
    var out = new PrintWriter(System.out, true, UTF_8);
    var err = new PrintWriter(System.err, true, UTF_8);
    int status = run(System.getenv(), out, err, arguments);
    ServerClient.stopAll();
    System.exit(status);
  }

  /** Runs one command and returns its exit status. */
  public static int run(
      Map<String, String> environment, PrintWriter out, PrintWriter err, String... arguments) {
    // Java puts this in place of bytes that the locale cannot decode, and it must not be recorded.
    if (String.join("", arguments).contains("\uFFFD")) {
      err.println("docket: An argument is not text in this locale. Try LC_ALL=C.UTF-8.");
      return ExitCode.USAGE;
    }
    var commandLine = new CommandLine(new Main(environment));
    commandsFor(arguments).forEach(commandLine::addSubcommand);
    int status =
        commandLine
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((wrong, given) -> usageError(wrong, given, err))
            .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, err))
            .execute(arguments);
    out.flush();
    err.flush();
    return status;
  }

  /** Only the command that is named, if that is enough, since picocli is slow to read them all. */
  private static List<Class<?>> commandsFor(String... arguments) {
    for (Class<?> command : COMMANDS) {
      if (arguments.length > 0
          && command != CompletionCommand.class
          && command.getAnnotation(Command.class).name().equals(arguments[0])) {
        return List.of(command);
      }
    }
    return COMMANDS;
  }

  @Override
  public Set<String> variableNames() {
    return environment.keySet();
  }

  @Override
  public @Nullable String variable(String name) {
    return environment.get(name);
  }

  private static int usageError(ParameterException wrong, String[] arguments, PrintWriter err) {
    CommandLine command = wrong.getCommandLine();
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(err);
      return ExitCode.USAGE;
    }
    String message = String.valueOf(wrong.getMessage());
    for (String argument : arguments) {
      Matcher secret = MAY_HOLD_PASSWORD.matcher(argument);
      message = secret.find() ? message.replace(secret.group(), "...") : message;
    }
    err.println("docket: " + Terminal.escape(message));
    UnmatchedArgumentException.printSuggestions(wrong, err);
    err.println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.USAGE;
  }

  private static int failed(Exception failure, PrintWriter err) {
    if (failure instanceof RefusedException refused) {
      err.println(
          "docket: " + Terminal.escape(refused.problem().code() + ": " + failure.getMessage()));
    } else if (failure instanceof CommandFailure || failure instanceof StartupException) {
      err.println("docket: " + Terminal.escapeLines(String.valueOf(failure.getMessage())));
      LoggerFactory.getLogger(Main.class).debug("The cause", failure);
    } else {
      LoggerFactory.getLogger(Main.class).error("The command failed", failure);
    }
    return ExitStatus.FINDING;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"docket " + (version == null ? "(not packaged)" : version)};
    }
  }
}
