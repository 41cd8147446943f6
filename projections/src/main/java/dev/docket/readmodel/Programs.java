package dev.docket.readmodel;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.deployment.DeploymentJournal;
import dev.docket.deployment.Program;
import dev.docket.format.Format;
import dev.docket.link.Linker;
import dev.docket.log.LogReader;

/**
 * The programs in the log, linked once each. The log that is passed in must hold no uncommitted
 * deployment.
 */
public final class Programs {
  private static final String STREAM = DeploymentJournal.STREAM.encode();
  private static final String JOURNAL = Format.CODEC.nameOf(DeploymentJournal.class).value();

  private final Cache<Long, Program> linked = Caffeine.newBuilder().maximumSize(16).build();

  public Program latest(LogReader log) {
    return generation(log, log.positions(STREAM, JOURNAL).size());
  }

  /** The program that was in force at a position. */
  public Program at(LogReader log, long position) {
    return generation(
        log,
        log.positions(STREAM, JOURNAL).stream().filter(deployed -> deployed <= position).count());
  }

  public Program generation(LogReader log, long generation) {
    return generation == 0
        ? Program.NONE
        : linked.get(
            generation,
            key -> {
              long position = log.positions(STREAM, JOURNAL).get(Math.toIntExact(generation - 1));
              return link(
                  (DeploymentJournal)
                      Format.CODEC.decode(log.at(position).orElseThrow()).payload());
            });
  }

  public static Program link(DeploymentJournal journal) {
    return new Program(journal.generation(), Linker.relink(journal.blueprint()), journal.layout());
  }
}
