package dev.docket.bench;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A program with long texts and a costly action, for the benchmarks of memory and fairness. */
final class NotesProgram {
  static final Actor WRITER = Actor.of("wren", "bench", "writer", Roles.AUDITOR, Roles.ADMIN);
  static final int TEXT_BYTES = 900_000;

  private static final String PROGRAM =
      """
      blueprint: notes
      roles: [writer]
      modules:
        desk:
          entities:
            note:
              facets:
                identity:
                  fields:
                    title: {type: string, required: true}
                    body: {type: string, maxLength: 1000000}
                  actions:
                    create: {roles: [writer]}
                    update: {roles: [writer]}
                checking:
                  actions:
                    compare:
                      roles: [writer]
                      input:
                        numbers: {type: list, of: integer, maxItems: 3000, required: true}
                      rules:
                        sound: {check: "input.numbers.all(a, input.numbers.all(b, a + b >= 0))"}
              projections:
                list:
                  roles: [writer]
                  fields: [title, body]
                  search: [%s]
      """;

  private NotesProgram() {}

  static Path program(Path folder, boolean searchBody) throws IOException {
    return Files.writeString(
        folder.resolve("notes.yaml"), PROGRAM.formatted(searchBody ? "body" : "title"));
  }

  /** Random letters of both cases. One in ten texts is Cyrillic, which takes two bytes a letter. */
  static String text(int number) {
    var random = new SplittableRandom(number);
    boolean cyrillic = number % 10 == 9;
    char[] letters = new char[cyrillic ? TEXT_BYTES / 2 : TEXT_BYTES];
    for (int i = 0; i < letters.length; i++) {
      letters[i] =
          (char)
              (cyrillic
                  ? 'А' + random.nextInt(64)
                  : (random.nextBoolean() ? 'a' : 'A') + random.nextInt(26));
    }
    return new String(letters);
  }

  static ExecuteActions act(Actor actor, String action, String id, Map<String, ?> payload) {
    return new ExecuteActions(
        actor, ActionRequest.of(ActionCommand.of("desk.note." + action, id, payload)));
  }

  /** A JVM with a 256 MB heap and this one's class path. */
  static ProcessBuilder smallJvm(List<String> arguments) {
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path")));
    line.addAll(arguments);
    return new ProcessBuilder(line);
  }
}
