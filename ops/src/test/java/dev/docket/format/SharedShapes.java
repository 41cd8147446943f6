package dev.docket.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.decision.PolicyQuestion;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.jdbc.Location;
import dev.docket.port.PolicyAdapter;
import dev.docket.runtime.DocketSettings;
import java.io.IOException;
import java.io.InputStream;
import tools.jackson.databind.node.ObjectNode;

/** What all nodes of a format must agree on: the read models' shapes and the language's version. */
final class SharedShapes {
  private record Vetting() implements PolicyAdapter {
    @Override
    public String binding() {
      return "vetting@1";
    }

    @Override
    public boolean permits(PolicyQuestion question) {
      return true;
    }
  }

  private SharedShapes() {}

  /** For the sample's program. An older format has only the writer's read models. */
  static ObjectNode of(int format) throws IOException {
    try (InputStream program = SharedShapes.class.getResourceAsStream("sample.yaml");
        DocketAssembly docket =
            DocketAssembly.start(
                DocketSettings.of(Location.memory())
                    .with(new RecordingAdapter("appraiser@1"))
                    .with(new Vetting()))) {
      docket.call(
          ApplyDeployment.of(
              Actor.of("admin", "operations", Roles.ADMIN),
              new String(program.readAllBytes(), UTF_8),
              "first"));
      return docket.engine().store().read(snapshot -> shapes(docket, snapshot, format));
    }
  }

  private static ObjectNode shapes(DocketAssembly docket, ReadSnapshot snapshot, int format) {
    ObjectNode shapes = Json.object();
    ReadModel.inFormat(docket.engine().live().models(), format)
        .forEach(model -> shapes.put(model.name(), model.shape(snapshot.program())));
    if (format == LogFormat.VERSION) {
      docket
          .asyncModels()
          .models()
          .forEach(
              model -> shapes.put(model.name(), model.shape(snapshot.log(), snapshot.program())));
      shapes.put("language", LanguageVersion.LATEST.number());
    }
    return shapes;
  }
}
