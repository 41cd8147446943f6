package dev.docket.internal.projection.engine;

import dev.docket.internal.deployment.Program;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jooq.DSLContext;

/**
 * A read model of either kind, as verification sees it: one that a {@link ScratchReadModel} can be
 * filled for and compared with.
 *
 * @param asynchronous whether it is asynchronous, and so may have no tables yet
 * @param coverage the tables in force, as the job's transaction sees them at each call
 */
public record VerifiableReadModel(
    ReadModel<?> model, boolean asynchronous, Supplier<Optional<Coverage>> coverage) {
  /** A version, and the position up to which it holds the log. */
  public record Coverage(ReadModelVersion version, long position) {}

  /** {@code reach} gives the position up to which the model's tables hold the log. */
  public static VerifiableReadModel of(
      ReadModel<?> model, JobConnection connection, Program program, LongSupplier reach) {
    return new VerifiableReadModel(
        model,
        false,
        () ->
            ReadModelCatalog.load(connection.sql(), 0, program)
                .currentPointer(model)
                .map(pointer -> new Coverage(pointer.version(), reach.getAsLong())));
  }

  public static VerifiableReadModel ofAsync(
      AsyncReadModel model, JobConnection connection, Program program) {
    return new VerifiableReadModel(
        new AsyncAdapter(model, connection),
        true,
        () ->
            ProjectorPosition.read(connection.sql(), model.name())
                .filter(stored -> stored.shape().equals(model.shape(connection.log(), program)))
                .filter(stored -> stored.position() <= connection.log().head())
                .map(stored -> new Coverage(stored.version(), stored.position())));
  }

  private record AsyncAdapter(AsyncReadModel model, JobConnection connection)
      implements ReadModel<Projector> {
    @Override
    public String name() {
      return model.name();
    }

    @Override
    public Set<Class<?>> events() {
      return model.events();
    }

    @Override
    public void createTables(DSLContext sql, ReadModelVersion version, Program program) {
      model.createTables(connection, version, program);
    }

    @Override
    public Projector projector(DSLContext sql, ReadModelVersion version, Program program) {
      return model.projector(connection, version, program);
    }
  }
}
