package dev.docket.readmodel;

import dev.docket.deployment.Program;
import dev.docket.format.Format;
import java.util.List;
import java.util.Map;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Brings one asynchronous read model up to a log position, in steps. Each step is one transaction
 * that locks the {@link Bookmark}, so several nodes can share the work and a crash loses at most
 * one step.
 */
final class CatchUp {
  private static final long EVENTS_PER_STEP = 10_000;

  private final Workshop workshop;
  private final TrailingModel model;
  private final Programs programs;

  /**
   * A projector and the position that it reached. Its cache is valid only while the stored position
   * is still that one.
   */
  private record Session(Keeper keeper, Bookmark left) {}

  CatchUp(Workshop workshop, TrailingModel model, Programs programs) {
    this.workshop = workshop;
    this.model = model;
    this.programs = programs;
  }

  /**
   * Catches up to a durable position that ends a unit of work. It stops at the head of the log if a
   * failover has since made the log shorter.
   */
  void run(long position, boolean afresh, Progress progress) {
    long target = Math.min(position, workshop.log().head());
    Bookmark found = Bookmark.lock(workshop.sql(), model.name());
    if (afresh || !isSound(found)) {
      begin(found, programs.latest(workshop.log()));
    }
    Session session = null;
    do {
      session = step(session, target);
      progress.reached(Math.min(session.left().position(), target), target);
    } while (session.left().position() < target);
    if (!session.left().edition().equals(found.edition())
        || target - found.position() > EVENTS_PER_STEP) {
      tidy(session.left().edition());
    }
  }

  private Session step(@Nullable Session last, long target) {
    Bookmark mark = Bookmark.lock(workshop.sql(), model.name());
    Program program = programs.latest(workshop.log());
    if (!mark.shape().equals(model.shape(workshop.log(), program))) {
      mark = begin(mark, program);
    }
    Keeper keeper =
        last != null && last.left().equals(mark)
            ? last.keeper()
            : model.keeper(workshop, mark.edition(), program);
    if (mark.position() < target) {
      long upTo =
          workshop
              .log()
              .endOfStep(mark.position(), Math.min(target, mark.position() + EVENTS_PER_STEP));
      workshop
          .log()
          .forEach(
              mark.position(),
              upTo,
              Format.CODEC.namesOf(model.events()),
              entry -> keeper.apply(Format.CODEC.decode(entry)));
      keeper.flush();
      mark = mark.at(upTo);
      mark.save(workshop.sql());
    }
    workshop.commit();
    return new Session(keeper, mark);
  }

  private boolean isSound(Bookmark mark) {
    return mark.position() <= workshop.log().head()
        && tables(mark.edition()).size() == mark.tables();
  }

  /** Creates the empty tables of a new version, under a number that no existing table has. */
  private Bookmark begin(Bookmark old, Program program) {
    long highest =
        editions().keySet().stream()
            .mapToLong(Edition::number)
            .reduce(old.edition().number(), Math::max);
    var edition = new Edition(model.name(), highest + 1);
    model.create(workshop, edition, program);
    var mark =
        new Bookmark(edition, model.shape(workshop.log(), program), tables(edition).size(), 0);
    mark.save(workshop.sql());
    return mark;
  }

  /**
   * Handles one table in each transaction, so that a reader of two tables cannot deadlock with it.
   */
  private void tidy(Edition current) {
    editions()
        .forEach(
            (edition, tables) -> {
              for (String table : tables) {
                if (edition.number() < current.number()) {
                  workshop.sql().dropTableIfExists(DSL.name(table)).execute();
                } else if (edition.equals(current)) {
                  EditionTables.analyze(workshop.sql(), List.of(table));
                }
                workshop.commit();
              }
            });
  }

  private List<String> tables(Edition edition) {
    return editions().getOrDefault(edition, List.of());
  }

  private Map<Edition, List<String>> editions() {
    return EditionTables.list(workshop.sql(), model.name());
  }
}
