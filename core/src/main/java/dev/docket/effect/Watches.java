package dev.docket.effect;

import dev.docket.instance.InstanceStream;
import java.util.List;

/**
 * The effects whose {@code while} is still in force, as the writer has them. It may list some that
 * have just ended.
 */
public interface Watches {
  /** An effect, and where its {@code while} is declared. */
  record Watch(String effectId, long generation, String action, String name) {}

  /** Answered from memory, so that a program without {@code while} pays nothing. */
  boolean any();

  List<Watch> on(InstanceStream instance);
}
