package dev.docket.internal.cli.query;

import dev.docket.discovery.EntityEntry.CollectionEntry;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.cli.connection.ArgumentValues;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.query.Aggregate;
import dev.docket.query.QueryField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The flags that shape a query, as a mixin. */
final class QueryOptions {
  private static final List<String> FUNCTIONS =
      Stream.of(Aggregate.Kind.values()).map(Aggregate.Kind::wireName).toList();

  @Mixin private Terminal terminal;
  @Mixin private FilterOptions filters;

  @Option(
      names = "--select",
      paramLabel = "FIELD",
      split = ",",
      description = "The columns, beside id and version.")
  private List<String> select = new ArrayList<>();

  @Option(
      names = "--sort",
      paramLabel = "FIELDS",
      parameterConsumer = AnyArgument.class,
      description = "The order, as in name,-price. A minus sign descends.")
  private @Nullable String sort;

  @Option(
      names = "--group-by",
      paramLabel = "FIELD[:BUCKET]",
      split = ",",
      description =
          "One row for each combination of these. A bucket is day, week, month, quarter or year.")
  private List<String> groupBy = new ArrayList<>();

  @Option(
      names = "--aggregate",
      paramLabel = "FN[:FIELD]",
      split = ",",
      description = "count, countDistinct, sum, min, max or avg, as in count,sum:price.")
  private List<String> aggregates = new ArrayList<>();

  @Option(
      names = "--group",
      paramLabel = "JSON",
      description = "A group as /query takes it, for bounds, having and aggregates with a filter.")
  private @Nullable String group;

  @Option(
      names = "--include",
      paramLabel = "COLLECTION:PROJECTION",
      description =
          "Each row's members, through one of their projections. It also takes the JSON of an include.")
  private List<String> includes = new ArrayList<>();

  @Option(
      names = "--as-of",
      paramLabel = "WHEN",
      description = "The past: a position in the log, or a time such as 2030-03-01T09:30:00Z.")
  private @Nullable String asOf;

  /**
   * Takes the next argument whatever it is. Otherwise picocli would read {@code -height} as {@code
   * -h}.
   */
  static final class AnyArgument implements IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's signature
    public void consumeParameters(
        java.util.Stack<String> arguments, ArgSpec option, CommandSpec command) {
      if (arguments.isEmpty()) {
        throw new ParameterException(command.commandLine(), "--sort needs fields.");
      }
      option.setValue(arguments.pop());
    }
  }

  ObjectNode request(ManifestLookup manifest, ProjectionEntry projection) {
    ObjectNode request =
        Json.object().put("entity", projection.entity()).put("projection", projection.projection());
    List<String> fields = projection.fields().stream().map(QueryField::name).toList();
    JsonNode grouping = grouping(fields);
    if (grouping != null) {
      request.set("group", grouping);
    }
    List<String> columns = grouping == null ? fields : columns(grouping);
    select.forEach(field -> request.withArrayProperty("select").add(declared(field, columns)));
    filters.addTo(request, manifest, projection);
    if (sort != null) {
      for (String key : sort.split(",", -1)) {
        boolean descends = key.startsWith("-");
        request
            .withArrayProperty("sort")
            .addObject()
            .put("field", declared(descends ? key.substring(1) : key, columns))
            .put("dir", descends ? "desc" : "asc");
      }
    }
    includes.forEach(
        include ->
            request.withArrayProperty("include").addAll(include(manifest, projection, include)));
    if (asOf != null) {
      request.set(
          "asOf",
          asOf.matches("[0-9]{1,18}")
              ? Json.object().put("position", Long.parseLong(asOf))
              : Json.object().put("time", asOf));
    }
    return request;
  }

  /** The declared name that was written in any letter case. Any other is the server's to refuse. */
  private static String declared(String written, List<String> names) {
    List<String> alike = names.stream().filter(written::equalsIgnoreCase).toList();
    return alike.size() == 1 ? alike.get(0) : written;
  }

  /** The names of a group's columns, with the defaults that the server gives them. */
  private static List<String> columns(JsonNode grouping) {
    Stream<String> keys =
        grouping
            .path("by")
            .valueStream()
            .map(key -> key.path("as").asString(key.path("field").asString(key.asString(""))));
    Stream<String> totals =
        grouping
            .path("aggregates")
            .valueStream()
            .map(
                aggregate -> {
                  String suffix =
                      aggregate.path("field").stringValueOpt().map(field -> "_" + field).orElse("");
                  return aggregate.path("as").asString(aggregate.path("fn").asString("") + suffix);
                });
    return Stream.concat(keys, totals).toList();
  }

  private @Nullable JsonNode grouping(List<String> fields) {
    if (groupBy.isEmpty() && aggregates.isEmpty()) {
      return group == null ? null : ArgumentValues.json("--group", group, terminal::usageError);
    }
    if (group != null) {
      throw terminal.usageError("Give --group, or --group-by and --aggregate, not both.");
    }
    ObjectNode grouping = Json.object();
    for (String written : groupBy) {
      String[] parts = written.split(":", 2);
      String field = declared(parts[0], fields);
      ObjectNode key = grouping.withArrayProperty("by").addObject().put("field", field);
      if (parts.length == 2) {
        String bucket = parts[1].toLowerCase(Locale.ROOT);
        key.put("bucket", bucket).put("as", field + "_" + bucket);
      }
    }
    for (String written : aggregates.isEmpty() ? List.of("count") : aggregates) {
      String[] parts = written.split(":", 2);
      ObjectNode aggregate =
          grouping
              .withArrayProperty("aggregates")
              .addObject()
              .put("fn", declared(parts[0], FUNCTIONS));
      if (parts.length == 2) {
        aggregate.put("field", declared(parts[1], fields));
      }
    }
    return grouping;
  }

  private List<JsonNode> include(
      ManifestLookup manifest, ProjectionEntry projection, String written) {
    if (written.matches("(?s)\\s*[{\\[].*")) {
      JsonNode json = ArgumentValues.json("--include", written, terminal::usageError);
      return json.isArray() ? json.valueStream().toList() : List.of(json);
    }
    String[] parts = written.split(":", 2);
    if (parts.length < 2) {
      throw terminal.usageError(
          "--include takes a collection and its members' projection, as in " + written + ":list.");
    }
    CollectionEntry collection =
        manifest.member(
            "collection",
            parts[0],
            manifest.entity(projection.entity()).collections(),
            CollectionEntry::name);
    ProjectionEntry members = manifest.projection(manifest.entity(collection.of()), parts[1]);
    return List.of(
        Json.object().put("collection", collection.name()).put("projection", members.projection()));
  }
}
