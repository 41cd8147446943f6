package dev.docket.readmodel;

import dev.docket.deployment.Program;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jooq.DSLContext;

/**
 * A read model of either kind, as verification sees it: one that a {@link Scratch} can be filled
 * for and compared with.
 *
 * @param trails whether it is asynchronous, and so may have no tables yet
 * @param extent the tables in force, as the job's transaction sees them at each call
 */
public record Subject(ReadModel<?> model, boolean trails, Supplier<Optional<Extent>> extent) {
  /** A version, and the position up to which it holds the log. */
  public record Extent(Edition edition, long position) {}

  public static Subject of(ReadModel<?> model, Workshop workshop, Program program) {
    return new Subject(
        model,
        false,
        () ->
            Optional.ofNullable(
                    Catalog.load(workshop.sql(), 0, program).pointers().get(model.name()))
                .filter(pointer -> pointer.shape().equals(model.shape(program)))
                .map(pointer -> new Extent(pointer.edition(), workshop.log().head())));
  }

  public static Subject trailing(TrailingModel model, Workshop workshop, Program program) {
    return new Subject(
        new Trailing(model, workshop),
        true,
        () ->
            Bookmark.read(workshop.sql(), model.name())
                .filter(mark -> mark.shape().equals(model.shape(workshop.log(), program)))
                .filter(mark -> mark.position() <= workshop.log().head())
                .map(mark -> new Extent(mark.edition(), mark.position())));
  }

  private record Trailing(TrailingModel model, Workshop workshop) implements ReadModel<Keeper> {
    @Override
    public String name() {
      return model.name();
    }

    @Override
    public Set<Class<?>> events() {
      return model.events();
    }

    @Override
    public void create(DSLContext sql, Edition edition, Program program) {
      model.create(workshop, edition, program);
    }

    @Override
    public Keeper keeper(DSLContext sql, Edition edition, Program program) {
      return model.keeper(workshop, edition, program);
    }
  }
}
