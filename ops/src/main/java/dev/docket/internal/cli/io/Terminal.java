package dev.docket.internal.cli.io;

import dev.docket.internal.json.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * The mixin that gives a command its output streams and environment variables. It escapes all that
 * it prints, so no text can move the cursor, change colours or reorder a line.
 */
@Command
public final class Terminal {
  /**
   * Control characters, lone surrogates, line separators, and the marks that change text direction.
   */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  @Spec private CommandSpec spec;

  /** The source of environment variables, which the root command implements. */
  public interface Environment {
    @Nullable String variable(String name);

    Set<String> variableNames();
  }

  /** The text on one line, with unsafe characters written as JSON would escape them. */
  public static String escape(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted((int) found.group().charAt(0))));
  }

  /** As {@link #escape}, for text whose line breaks are Docket's own. */
  public static String escapeLines(String text) {
    return text.lines().map(Terminal::escape).collect(Collectors.joining(System.lineSeparator()));
  }

  /** One line of standard output. */
  public void line(String text) {
    out().println(escape(text));
  }

  /** Several lines of standard output. */
  public void lines(String text) {
    out().println(escapeLines(text));
  }

  /** A value as indented JSON on standard output. */
  public void json(Object value) {
    lines(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value));
  }

  /** Progress or advice, on standard error. */
  public void note(String text) {
    spec.commandLine().getErr().println(escapeLines(text));
  }

  /** A bar on standard error, which draws nothing unless the command runs on a terminal. */
  public ProgressBar progress(String label) {
    return new ProgressBar(spec.commandLine().getErr(), label, isTerminal(2));
  }

  public boolean outputIsTerminal() {
    return isTerminal(1);
  }

  /**
   * Asks the shell, since Java can only tell whether standard input and output are both terminals.
   */
  private static boolean isTerminal(int descriptor) {
    try {
      var test = new ProcessBuilder("sh", "-c", "test -t " + descriptor);
      var inherit = ProcessBuilder.Redirect.INHERIT;
      var attached = descriptor == 1 ? test.redirectOutput(inherit) : test.redirectError(inherit);
      return attached.start().onExit().join().exitValue() == 0;
    } catch (IOException noShell) {
      return false;
    }
  }

  /** Standard output, for data that must pass unchanged. */
  public PrintWriter out() {
    return spec.commandLine().getOut();
  }

  public @Nullable String variable(String name) {
    return environment().variable(name);
  }

  /** The variables whose names have a prefix, by the rest of their names. */
  public Map<String, String> variables(String prefix) {
    Map<String, String> found = new TreeMap<>();
    for (String name : environment().variableNames()) {
      String value = variable(name);
      if (name.startsWith(prefix) && value != null) {
        found.put(name.substring(prefix.length()), value);
      }
    }
    return found;
  }

  private Environment environment() {
    return (Environment) spec.commandLine().getCommandSpec().root().userObject();
  }

  /** Returns an exception that ends the command with status 2. */
  public ParameterException usageError(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
