package dev.docket.internal.cli.query;

import static java.util.Objects.requireNonNull;

import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.cli.connection.ArgumentValues;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.web.http.TextValues;
import dev.docket.query.QueryField;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The flags that choose rows of a projection, as a mixin. */
public final class FilterOptions {

  private static final Pattern TEST =
      Pattern.compile(
          "\\s*([\\w.-]+)\\s*(!=|<=|>=|\\^=|[=<>~]|(?<=\\s)in\\s|(?<=\\s)is\\s)\\s*(.*)",
          Pattern.DOTALL);
  private static final Map<String, String> OPERATORS =
      Map.of(
          "=",
          "eq",
          "!=",
          "ne",
          "<",
          "lt",
          "<=",
          "lte",
          ">",
          "gt",
          ">=",
          "gte",
          "~",
          "contains",
          "^=",
          "startsWith",
          "in",
          "in",
          "is",
          "isNull");

  @Mixin private Terminal terminal;

  @Option(
      names = "--where",
      paramLabel = "TEST",
      description =
          "FIELD, an operator and a value: = != < <= > >= ~ (contains) ^= (starts with), 'in a,b', 'is null' or 'is not null'. Repeat it for more, which must all hold.")
  private List<String> tests = new ArrayList<>();

  @Option(
      names = "--filter",
      paramLabel = "JSON",
      description = "A filter as /query takes it, for 'or', 'not' and 'any'.")
  private @Nullable String filter;

  @Option(
      names = "--search",
      paramLabel = "TEXT",
      description = "Words that must each occur in a searched field, ignoring case and accents.")
  private @Nullable String search;

  public boolean given() {
    return !tests.isEmpty() || filter != null || search != null;
  }

  /** Sets a request's {@code search} and {@code filter}. */
  public void addTo(ObjectNode request, ManifestLookup manifest, ProjectionEntry projection) {
    if (search != null) {
      request.put("search", search);
    }
    ArrayNode conditions = Json.array();
    tests.forEach(test -> conditions.add(test(manifest, projection, test)));
    if (filter != null) {
      conditions.add(ArgumentValues.json("--filter", filter, terminal::usageError));
    }
    if (!conditions.isEmpty()) {
      request.putObject("filter").set("and", conditions);
    }
  }

  private ObjectNode test(ManifestLookup manifest, ProjectionEntry projection, String written) {
    Matcher parts = TEST.matcher(written);
    if (!parts.matches()
        || (parts.group(2).startsWith("is") && !parts.group(3).matches("(not )?null"))) {
      throw terminal.usageError(
          "'"
              + written
              + "' is not a test such as 'price>=10'. Quote it, or the shell takes < and > for itself.");
    }
    QueryField field =
        manifest.member("field", parts.group(1), projection.fields(), QueryField::name);
    String operator = requireNonNull(OPERATORS.get(parts.group(2).strip()));
    String operand = parts.group(3);
    JsonNode value =
        switch (operator) {
          case "isNull" -> Json.NODES.booleanNode(operand.equals("null"));
          case "in" -> ArgumentValues.items(operand, item -> TextValues.scalar(field.type(), item));
          default -> TextValues.scalar(field.operandType(), operand);
        };
    return Json.object().put("field", field.name()).put("op", operator).set("value", value);
  }
}
