package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rebuilds the chosen read models: the writer's in one pass, then each asynchronous one. */
final class RebuildTask {
  private final Engine engine;
  private final AsyncReadModelRunner asyncModels;
  private final List<ReadModel<?>> synchronous;
  private final List<AsyncReadModel> asynchronous;

  /** With no names it rebuilds every read model. An unknown name is refused. */
  RebuildTask(Engine engine, AsyncReadModelRunner asyncModels, @Nullable List<String> names) {
    this.engine = engine;
    this.asyncModels = asyncModels;
    List<String> known =
        Stream.concat(
                InstalledReadModels.SYNCHRONOUS.stream().map(ReadModel::name),
                asyncModels.models().stream().map(AsyncReadModel::name))
            .distinct()
            .toList();
    List<String> chosen = names == null || names.isEmpty() ? known : names;
    for (String name : chosen) {
      if (!known.contains(name)) {
        throw ErrorCode.REQUEST_INVALID.refusal(
            "There is no projection %s. There are %s."
                .formatted(Json.text(String.valueOf(name)), String.join(", ", known)));
      }
    }
    synchronous =
        InstalledReadModels.SYNCHRONOUS.stream()
            .filter(model -> chosen.contains(model.name()))
            .toList();
    asynchronous =
        asyncModels.models().stream().filter(model -> chosen.contains(model.name())).toList();
  }

  void run(ProgressListener progress) {
    int passes = asynchronous.size() + (synchronous.isEmpty() ? 0 : 1);
    int done = 0;
    if (!synchronous.isEmpty()) {
      engine.rebuild(synchronous, progress.pass(done++, passes));
    }
    for (AsyncReadModel model : asynchronous) {
      asyncModels.rebuild(model, progress.pass(done++, passes));
    }
  }
}
