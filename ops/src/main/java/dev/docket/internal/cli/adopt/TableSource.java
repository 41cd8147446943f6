package dev.docket.internal.cli.adopt;

import dev.docket.discovery.InputEntry;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.cli.load.LoadReport;
import dev.docket.internal.cli.load.LoadSource;
import dev.docket.internal.cli.load.LoadTarget;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A table's rows as imports into the program in force, which its user may have edited. */
final class TableSource implements LoadSource {
  private final MappedEntity entity;
  private final LoadTarget target;
  private final ZoneId zone;
  private final LoadReport report;
  private final Map<InputEntry, MappedField> inputs = new LinkedHashMap<>();
  private int rowsRead;

  /** Reports each column that the program has no place for. */
  TableSource(MappedEntity entity, LoadTarget target, ZoneId zone, LoadReport report) {
    this.entity = entity;
    this.target = target;
    this.zone = zone;
    this.report = report;
    entity.fields.forEach(this::match);
  }

  private void match(MappedField field) {
    target.action().inputs().stream()
        .filter(input -> input.name().equals(field.name()))
        .findFirst()
        .ifPresentOrElse(
            input -> inputs.put(input, field),
            () ->
                report.error(
                    0,
                    0,
                    field.heading(),
                    "%s has no stored field %s. Add it, or say --ignore '%s.%s'."
                        .formatted(
                            target.name(),
                            field.name(),
                            entity.table().name(),
                            field.columns().get(0))));
  }

  @Override
  public LoadTarget target() {
    return target;
  }

  @Override
  public LoadReport report() {
    return report;
  }

  @Override
  public int countRows() {
    return entity.profile.rows();
  }

  @Override
  public void read(Predicate<Row> reader) {
    entity.reader.read(
        zone,
        row -> {
          ObjectNode payload = Json.object();
          if (row.id() != null) {
            payload.put("id", row.id());
          }
          inputs.forEach(
              (input, field) -> payload.set(input.name(), json(input, field.valueIn(row))));
          return reader.test(new Row(++rowsRead, 0, payload, payload, Json.object()));
        });
  }

  /** A value that the input does not take stays text, for the server to refuse. */
  private static JsonNode json(InputEntry input, @Nullable String value) {
    String type = input.shape().type();
    if (value != null && type.equals("integer") && value.matches("-?[0-9]{1,18}(\\.0*)?")) {
      return FieldValues.write(new BigDecimal(value).longValue());
    }
    if (value != null && type.equals("boolean") && value.matches("true|false|1|0")) {
      return FieldValues.write(value.matches("true|1"));
    }
    return FieldValues.write(value);
  }

  @Override
  public boolean takesBatch() {
    return false;
  }

  @Override
  public String heading(String input) {
    return entity.fields.stream()
        .filter(field -> field.name().equals(input))
        .map(MappedField::heading)
        .findFirst()
        .orElse(input);
  }
}
