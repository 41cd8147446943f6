package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NORTH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.StringJoiner;

/** A running Docket with flats.yaml, the persons a and b, and their leases la and lb. */
final class Flats implements AutoCloseable {
  final Shop shop = new Shop(Location.memory());

  Flats() {
    try (InputStream in = Shop.resource("flats.yaml")) {
      shop.deploy(new String(in.readAllBytes(), UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    commit("person.create a {'name': 'Ann'}");
    commit("person.create b {'name': 'Bob'}");
    commit("lease.create la {'person': 'a'}");
    commit("lease.create lb {'person': 'b'}");
  }

  /** Commands are separated by semicolons. Each is an action, an id or a dash, and a payload. */
  static ActionRequest request(String commands) {
    var json = new StringJoiner(",", "{'commands': [", "]}");
    for (String command : commands.split("; ", -1)) {
      String[] parts = command.split(" ", 3);
      json.add(
          "{'action': 'm.%s', 'id': %s, 'payload': %s}"
              .formatted(
                  parts[0].replace(".", ".identity."),
                  parts[1].equals("-") ? null : "'" + parts[1] + "'",
                  parts[2]));
    }
    return ActionRequestReader.read(Json.parse(json.toString().replace('\'', '"')));
  }

  ActionRecord send(Actor actor, String commands) {
    return shop.docket.call(new ExecuteActions(actor, request(commands)));
  }

  ActionRecord commit(String commands) {
    ActionRecord record = send(NORTH, commands);
    assertThat(record.error()).isNull();
    return record;
  }

  @Override
  public void close() {
    shop.close();
  }
}
