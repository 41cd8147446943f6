package dev.docket.internal.projection.query.check;

import dev.docket.error.RefusedException;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.QueryRequest;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jooq.SQLDialect;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes and reads one query's page cursors: the keys of a page's last row, behind a digest of them
 * and of the query, with the locale and time zone that order and group its rows. The digest needs
 * no secret. A cursor says only where to start, which a filter on the same fields could say too.
 */
public final class CursorCodec {
  private static final int DIGEST_CHARACTERS = 24;
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,80}(\\.[0-9]{1,40})?");

  private final List<ColumnType> types;
  private final ObjectNode query;

  CursorCodec(AuthorizedProjection projection, QueryRequest request, List<SortKey> keys) {
    EffectiveBlueprint program = projection.caller().program();
    types = keys.stream().map(key -> ColumnType.of(key.output().sqlType())).toList();
    query =
        request
            .toJson()
            .remove(List.of("select", "include", "sort", "page", "context"))
            .put("tenant", projection.tenant())
            .put("locale", program.locale().toLanguageTag())
            .put("timeZone", program.timeZone().getId());
    ArrayNode order = query.putArray("order");
    keys.forEach(
        key ->
            order
                .add(key.output().name())
                .add(key.descending())
                .add(key.output().sqlType().typeName()));
  }

  public String write(List<Optional<Object>> values) {
    ArrayNode written = Json.array();
    values.forEach(value -> written.add(value.map(CursorCodec::text).orElse(null)));
    return withDigest(Base64.getUrlEncoder().withoutPadding().encodeToString(Json.bytes(written)));
  }

  /** Dates and timestamps come back as the numbers that tables hold. */
  List<Optional<Object>> read(String cursor) {
    String body = cursor.substring(Math.min(DIGEST_CHARACTERS, cursor.length()));
    if (!withDigest(body).equals(cursor)) {
      throw invalidCursor();
    }
    try {
      JsonNode written = Json.MAPPER.readTree(Base64.getUrlDecoder().decode(body));
      if (!written.isArray() || written.size() != types.size()) {
        throw invalidCursor();
      }
      return IntStream.range(0, types.size())
          .mapToObj(i -> value(types.get(i), written.get(i)))
          .toList();
    } catch (IllegalArgumentException | JacksonException malformed) {
      throw invalidCursor();
    }
  }

  private String withDigest(String body) {
    return CanonicalJson.digest(Json.array().add(query).add(body)).substring(0, DIGEST_CHARACTERS)
        + body;
  }

  private static String text(Object value) {
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : ColumnType.encode(value, SQLDialect.DEFAULT).toString();
  }

  private static Optional<Object> value(ColumnType type, JsonNode written) {
    if (written.isNull()) {
      return Optional.empty();
    }
    String text = written.stringValue();
    if (!FieldConstraints.isStorable(text)
        || (type == ColumnType.DECIMAL && !NUMBER.matcher(text).matches())) {
      throw invalidCursor();
    }
    return Optional.of(
        switch (type) {
          case TEXT, FILE, LIST, DIGEST -> text;
          case DECIMAL -> new BigDecimal(text);
          case BOOLEAN -> Boolean.valueOf(text);
          case INTEGER, DATE, TIMESTAMP -> Long.valueOf(text);
        });
  }

  private static RefusedException invalidCursor() {
    return QueryRefusals.invalid(
        "page.after is not a cursor that this query gave. Start again from the first page.");
  }
}
