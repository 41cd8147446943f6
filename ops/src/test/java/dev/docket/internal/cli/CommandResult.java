package dev.docket.internal.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Map;

/** What one command did. */
public record CommandResult(int status, String out, String err) {
  public static CommandResult of(Object... arguments) {
    return in(Map.of(), arguments);
  }

  public static CommandResult in(Map<String, String> environment, Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    int status = Main.run(environment, new PrintWriter(out), new PrintWriter(err), words);
    return new CommandResult(status, out.toString(), err.toString());
  }
}
