package dev.docket.internal.projection.audit;

import dev.docket.audit.GetInstanceHistory;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import java.util.List;

/** Answers {@link GetInstanceHistory} with an instance's versions and the migrations among them. */
public record InstanceTimelines(
    ReadStore store, ProgramCache programs, AsyncReadModelRunner asyncModels, RecordIndex index) {
  public GetInstanceHistory.Page read(GetInstanceHistory query) {
    var reader = new InstanceHistoryReader(store, programs);
    GetInstanceHistory.Page page = reader.read(query);
    Program program = store.read(ReadSnapshot::program);
    Entity entity = program.blueprint().entities().get(page.entity());
    if (page.versions().isEmpty()
        || entity == null
        || !InstanceMigrations.mayExist(program.codec(entity))) {
      return page;
    }
    long newest = page.versions().get(0).version();
    long from = page.versions().get(page.versions().size() - 1).position();
    GetInstanceHistory.Version next =
        reader
            .read(
                new GetInstanceHistory(
                    query.actor(), query.entity(), query.id(), Long.toString(newest + 2), 1))
            .versions()
            .get(0);
    long till = next.version() > newest ? next.position() : Long.MAX_VALUE;
    EntityCodec codec = program.codec(entity);
    List<GetInstanceHistory.Migration> migrations =
        asyncModels.read(
            index,
            (snapshot, version) -> {
              var found =
                  new InstanceMigrations(
                      snapshot.log().of(query.actor().tenant()),
                      programs,
                      new PostingTable(snapshot.sql(), version));
              return UnicodeText.spellings(query.id()).stream()
                  .flatMap(
                      id ->
                          found
                              .of(
                                  new InstanceStream(query.actor().tenant(), codec.id(), id),
                                  program)
                              .stream())
                  .filter(migration -> from < migration.position() && migration.position() < till)
                  .toList();
            });
    return new GetInstanceHistory.Page(
        page.entity(), page.id(), page.versions(), migrations, page.next());
  }
}
