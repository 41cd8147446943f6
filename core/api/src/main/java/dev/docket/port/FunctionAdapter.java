package dev.docket.port;

import dev.docket.decision.FunctionCall;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A function written in Java, which a program binds with {@code use: name@version}. Its answer is
 * kept in the record's seed, so a replay never calls it. The writer waits for it: one that throws,
 * or takes longer than a second, fails the request. Like a {@link PolicyAdapter}, it may be called
 * for decisions that never commit, so a call must change nothing.
 */
public interface FunctionAdapter {
  /** {@code name@version}. Give changed behaviour a new version. */
  String binding();

  /** Answers with one of the classes that {@link FunctionCall} lists, or an Integer. */
  @Nullable Object call(FunctionCall call);

  default Capabilities capabilities() {
    return new Capabilities("function", binding(), Map.of());
  }
}
