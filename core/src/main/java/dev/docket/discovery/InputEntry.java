package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.json.ExactJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One control of a form.
 *
 * @param of each item, if this is a list
 * @param fields if this is a row
 * @param nullable whether it takes null, which in an update clears the field
 * @param token what an error names when this input is at fault
 */
public record InputEntry(
    String name,
    String label,
    @JsonUnwrapped TypeEntry shape,
    @Nullable InputEntry of,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<InputEntry> fields,
    @Nullable String hint,
    @Nullable String format,
    boolean required,
    boolean nullable,
    @JsonProperty("default") @ExactJson @Nullable JsonNode defaultValue,
    String token) {
  /** An update keeps a field that is left out, so none is required and no default applies. */
  static List<InputEntry> describe(ActionDeclaration action, Entity entity) {
    List<InputEntry> entries = new ArrayList<>();
    for (Input input : Input.asAuthored(action.inputs())) {
      Field updated =
          action.kind() == ActionDeclaration.Kind.UPDATE
              ? action.fieldOf(entity, input.name())
              : null;
      if (updated == null || !updated.immutable()) {
        entries.add(describe(input, updated));
      }
    }
    return List.copyOf(entries);
  }

  private static List<InputEntry> describe(Map<String, Input> inputs) {
    return Input.asAuthored(inputs).stream().map(input -> describe(input, null)).toList();
  }

  private static InputEntry item(Input list, FieldType type) {
    return describe(
        new Input(list.name(), list.token(), type, list.presentation(), true, null), null);
  }

  private static InputEntry describe(Input input, @Nullable Field updated) {
    return new InputEntry(
        input.name(),
        input.presentation().label(),
        TypeEntry.describe(input.type()),
        input.type() instanceof FieldType.ListOf list ? item(input, list.item()) : null,
        input.type() instanceof FieldType.RowOf row ? describe(row.fields()) : List.of(),
        input.presentation().hint(),
        input.presentation().format(),
        input.required() && updated == null,
        !(updated == null ? input.required() : updated.required()),
        TypeEntry.written(updated == null ? input.defaultValue() : null),
        input.token());
  }
}
