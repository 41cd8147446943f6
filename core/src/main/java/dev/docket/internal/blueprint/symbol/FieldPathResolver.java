package dev.docket.internal.blueprint.symbol;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves the dotted paths of a projection, which start at its entity and follow refs. */
public record FieldPathResolver(SymbolTable symbols, EntitySymbol entity, Declaration projection) {
  private static final int MAX_REFS = 4;

  /** The type at the end of a path through refs, or null after reporting an error. */
  public @Nullable FieldType typeAt(SourceString path) {
    List<String> steps = List.of(path.text().split("\\.", -1));
    if (projection.exceeds(steps.size() - 1, MAX_REFS)) {
      projection.error(path.position(), "A path goes through at most " + MAX_REFS + " refs.");
      return null;
    }
    FieldType type = new FieldType.Ref(entity.name(), null);
    String walked = "";
    for (String step : steps) {
      if (!(type instanceof FieldType.Ref ref)) {
        String hint =
            type instanceof FieldType.File ? " Derive a field from the file, and use that." : "";
        projection.error(
            path.position(),
            "A path goes only through refs, and " + path.quoted() + " does not." + hint);
        return null;
      }
      type = typeOf(symbols.entity(ref.to()), walked, path.withText(step));
      if (type == null) {
        return null;
      }
      walked += step + ".";
    }
    return type;
  }

  private @Nullable FieldType typeOf(EntitySymbol owner, String walked, SourceString step) {
    FieldSymbol field = owner.fields().get(step.text());
    if (field != null && field.isCollection()) {
      String rule = "A projection cannot read the collection %s. Read a count or a sum of it.";
      projection.error(step.position(), rule.formatted(step.quoted()));
    } else if (field == null && SymbolTable.BUILT_IN_FIELDS.contains(step.text())) {
      return step.text().equals("id") ? FieldType.Text.ID : new FieldType.Whole(null, null);
    } else if (field == null) {
      projection.reportUnknown(
          step.withText(walked + step.text()),
          "field",
          owner.readableFields().stream().map(walked::concat).toList());
    }
    return field == null ? null : field.type();
  }
}
