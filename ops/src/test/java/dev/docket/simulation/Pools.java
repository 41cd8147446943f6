package dev.docket.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import dev.docket.simulation.checker.Program;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The program that histories run on, {@code pools.yaml}. */
public final class Pools {
  public static final Program FIRST = new Program("first", 30, false, 0);

  private static final String TEMPLATE = template();

  private Pools() {}

  /** The request of a call that deploys it. */
  public static ObjectNode deployment(Program program) {
    return Json.object()
        .put("idempotencyKey", program.key())
        .put("limit", program.limit())
        .put("capped", program.capped())
        .put("bonus", program.bonus());
  }

  /** The key goes into the program, so that each one that is admitted starts a generation. */
  public static String text(JsonNode deployment) {
    Program program = Program.of(deployment);
    return TEMPLATE
        .replace("blueprint: pools", "blueprint: " + program.key())
        .replace("LIMIT", String.valueOf(program.limit()))
        .replace("BONUS", String.valueOf(program.bonus()))
        .replace("#capped ", program.capped() ? "" : "#");
  }

  private static String template() {
    try (InputStream in = Pools.class.getResourceAsStream("pools.yaml")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
