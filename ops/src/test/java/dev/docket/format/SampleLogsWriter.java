package dev.docket.format;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.LogAssembly;
import dev.docket.internal.assembly.TenantMover;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.StoredLog;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** As {@link SampleLogWriter}, for the events that only a Docket with several logs writes. */
final class SampleLogsWriter {

  static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);

  private static final String PROGRAM =
      """
      blueprint: pads
      roles: [writer]
      modules:
        desk:
          entities:
            pad:
              facets:
                identity:
                  fields: {text: {type: string}}
                  actions: {create: {roles: [writer]}}
              projections:
                list: {roles: [writer], fields: [text]}
      """;

  private SampleLogsWriter() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectory(Path.of(arguments[0]));
    var settings = DocketSettings.of(Location.memory()).withLog("east", Location.memory());
    try (var docket = DocketAssembly.start(settings)) {
      docket.call(ApplyDeployment.of(ADMIN, PROGRAM, "first"));
      for (String tenant : List.of("acme", "b/2", "moved")) {
        var create = ActionCommand.of("desk.pad.create", "p", Map.of("text", tenant));
        docket.call(
            new ExecuteActions(Actor.of("wren", tenant, "writer"), ActionRequest.of(create)));
      }
      TenantMover mover = docket.mover();
      mover.step(mover.begin("acme", "east", ADMIN.id()).orElseThrow());
      mover.move("acme", "main", ADMIN.id(), ProgressListener.NONE);
      mover.move("moved", "east", ADMIN.id(), ProgressListener.NONE);
      for (LogAssembly log : docket.logs().all()) {
        try (OutputStream out = Files.newOutputStream(folder.resolve(log.name() + ".ndjson"))) {
          log.engine()
              .store()
              .runJob(
                  job -> {
                    var stored = new StoredLog(job, null);
                    stored.export(stored.head(), out);
                    return stored;
                  });
        }
      }
    }
  }
}
