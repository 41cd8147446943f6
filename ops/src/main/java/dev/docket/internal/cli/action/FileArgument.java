package dev.docket.internal.cli.action;

import dev.docket.discovery.InputEntry;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.MediaTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A file that an argument names, as {@code FILE} or {@code FILE;type=TYPE}. */
record FileArgument(Path path, String mediaType) {
  static FileArgument parse(String written) {
    String[] parts = written.split(";type=", 2);
    String type =
        parts.length == 2
            ? parts[1]
            : MediaTypeFactory.getMediaType(parts[0])
                .orElse(MediaType.APPLICATION_OCTET_STREAM)
                .toString();
    if (!MediaTypes.isValid(type)) {
      throw new CommandFailure(parts[0] + ": its type " + MediaTypes.RULE);
    }
    return new FileArgument(Path.of(parts[0]), type);
  }

  /** The value with a handle in the place of each {@code @FILE} that is given for a file. */
  static JsonNode upload(
      InputEntry input, JsonNode value, ServerClient client, @Nullable String key) {
    InputEntry item = input.of();
    if (item != null && value.isArray()) {
      return Json.array()
          .addAll(value.valueStream().map(each -> upload(item, each, client, key)).toList());
    }
    if (value instanceof ObjectNode row) {
      input.fields().stream()
          .filter(member -> row.has(member.name()))
          .forEach(
              member ->
                  row.set(member.name(), upload(member, row.get(member.name()), client, key)));
    }
    Long maxBytes = input.shape().maxBytes();
    if (maxBytes == null || !value.isString() || !value.stringValue().startsWith("@")) {
      return value;
    }
    FileArgument file = parse(value.stringValue().substring(1));
    file.requireAtMost(maxBytes);
    return Json.tree(client.upload(file.path(), file.mediaType(), key));
  }

  private void requireAtMost(long maxBytes) {
    try {
      if (Files.size(path) > maxBytes) {
        throw new CommandFailure(
            path + ": is larger than the " + maxBytes + " bytes that this input takes");
      }
    } catch (IOException failure) {
      throw CommandFailure.unreadable(path, failure);
    }
    if (!Files.isRegularFile(path)) {
      throw new CommandFailure(path + ": is not a regular file");
    }
  }
}
