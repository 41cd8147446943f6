package dev.docket.runtime;

import dev.docket.error.ErrorCode;
import dev.docket.json.Json;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.ReadModel;
import dev.docket.readmodel.TrailingModel;
import dev.docket.readmodel.TrailingModels;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rebuilds the chosen read models: the writer's in one pass, then each asynchronous one. */
final class Rebuild {
  private final Engine engine;
  private final TrailingModels trailing;
  private final List<ReadModel<?>> live;
  private final List<TrailingModel> behind;

  /** With no names it rebuilds every read model. An unknown name is refused. */
  Rebuild(Engine engine, TrailingModels trailing, @Nullable List<String> names) {
    this.engine = engine;
    this.trailing = trailing;
    List<String> known =
        Stream.concat(
                DocketRuntime.MODELS.stream().map(ReadModel::name),
                trailing.models().stream().map(TrailingModel::name))
            .toList();
    List<String> chosen = names == null || names.isEmpty() ? known : names;
    for (String name : chosen) {
      if (!known.contains(name)) {
        throw ErrorCode.REQUEST_INVALID.refusal(
            "There is no projection %s. There are %s."
                .formatted(Json.text(String.valueOf(name)), String.join(", ", known)));
      }
    }
    live = DocketRuntime.MODELS.stream().filter(model -> chosen.contains(model.name())).toList();
    behind = trailing.models().stream().filter(model -> chosen.contains(model.name())).toList();
  }

  void run(Progress progress) {
    int passes = behind.size() + (live.isEmpty() ? 0 : 1);
    int done = 0;
    if (!live.isEmpty()) {
      engine.rebuild(live, progress.pass(done++, passes));
    }
    for (TrailingModel model : behind) {
      trailing.rebuild(model, progress.pass(done++, passes));
    }
  }
}
