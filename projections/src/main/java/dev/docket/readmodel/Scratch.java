package dev.docket.readmodel;

import dev.docket.deployment.Program;
import dev.docket.format.Format;
import dev.docket.log.Recorded;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/**
 * A temporary version of a read model, filled only to be compared. The catalog never names it, so
 * the next rebuild drops whatever a crash leaves. It must be used inside {@link Store#workAlone},
 * and touches no other tables.
 */
public final class Scratch implements AutoCloseable {
  private final Workshop workshop;
  private final ReadModel<?> model;
  private final Program program;
  private final Edition edition;
  private final Set<String> types;
  private Keeper keeper;
  private long position;
  private long committed;

  public Scratch(Workshop workshop, ReadModel<?> model, Program program) {
    this.workshop = workshop;
    this.model = model;
    this.program = program;
    edition = unusedEdition(workshop.sql(), program);
    types = Format.CODEC.namesOf(model.events());
    model.create(workshop.sql(), edition, program);
    workshop.commit();
    keeper = model.keeper(workshop.sql(), edition, program);
  }

  private static Edition unusedEdition(DSLContext sql, Program program) {
    Stream<Edition> named =
        Catalog.load(sql, 0, program).pointers().values().stream().map(Catalog.Pointer::edition);
    return new Edition(
        Stream.concat(named, EditionTables.list(sql).keySet().stream())
                .mapToLong(Edition::number)
                .max()
                .orElse(0)
            + 1);
  }

  public Edition edition() {
    return edition;
  }

  public long position() {
    return position;
  }

  /** The suffixes of its tables. */
  public List<String> tables() {
    return EditionTables.list(workshop.sql()).getOrDefault(edition, List.of()).stream()
        .map(table -> table.substring(edition.name("").length()))
        .sorted()
        .toList();
  }

  /** Applies the log up to a position, and leaves the transaction open. */
  public void fold(long upTo) {
    fold(upTo, Keeper::apply);
  }

  /** As {@link #fold(long)}, but the caller gives each event to the projector. */
  public void fold(long upTo, BiConsumer<Keeper, Recorded> step) {
    workshop
        .log()
        .forEach(position, upTo, types, entry -> step.accept(keeper, Format.CODEC.decode(entry)));
    keeper.flush();
    position = upTo;
  }

  public void commit() {
    workshop.commit();
    committed = position;
  }

  public void rollBack() {
    workshop.sql().connection(Connection::rollback);
    position = committed;
    keeper = model.keeper(workshop.sql(), edition, program);
  }

  @Override
  public void close() {
    rollBack();
    for (String suffix : tables()) {
      workshop.sql().dropTable(DSL.name(edition.name(suffix))).execute();
    }
    workshop.commit();
  }
}
