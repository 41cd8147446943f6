package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Links one entity's projections. */
final class ProjectionLinker {
  static final int MAX_REFS_IN_PATH = 4;
  static final int MAX_COLUMNS = 400;
  private static final List<String> BUILT_IN = List.of("id", "version");

  private final LinkContext context;
  private final EntitySymbol entity;

  ProjectionLinker(LinkContext context, EntitySymbol entity) {
    this.context = context;
    this.entity = entity;
  }

  Map<String, Projection> link() {
    Map<String, Projection> projections = new LinkedHashMap<>();
    entity
        .declared()
        .children("projections")
        .forEach(each -> projections.put(each.name(), projection(each)));
    return Collections.unmodifiableMap(projections);
  }

  private Projection projection(Declaration declared) {
    List<SourceString> fields = declared.strings("fields");
    fields.forEach(path -> typeAt(declared, path));
    if (fields.size() > MAX_COLUMNS) {
      declared.errorInValue("fields", "A projection has at most " + MAX_COLUMNS + " fields.");
    }
    List<String> exposed =
        fields.stream().map(SourceString::text).filter(path -> !BUILT_IN.contains(path)).toList();
    LocatedExpression where =
        context
            .expressions()
            .condition(
                declared, "where", ExpressionScope.request("A projection's 'where'", entity));
    return new Projection(
        declared.name(),
        declared.token(),
        declared.label(),
        context.symbols().rolesOf(declared),
        LocatedExpression.expressionOf(where),
        where == null
            ? null
            : new RowFilterTranslator(where, path -> typeAt(declared, path)).translate(),
        exposed,
        declared.strings("search").stream().map(path -> searched(declared, exposed, path)).toList(),
        sort(declared, exposed),
        declared.flag("history", false));
  }

  /** Searching a field that is not shown would reveal it a letter at a time. */
  private String searched(Declaration declared, List<String> exposed, SourceString path) {
    FieldType type = typeAt(declared, path);
    if (type != null
        && !(type instanceof FieldType.Text
            || type instanceof FieldType.Choice
            || type instanceof FieldType.Whole
            || type instanceof FieldType.Ref)) {
      declared.error(
          path.position(),
          "Search matches text and integers, and the type of %s is %s. Derive a string from it and search that."
              .formatted(path.quoted(), type.typeName()));
    } else if (type != null) {
      requireExposed(declared, exposed, path, "searches only");
    }
    return path.text();
  }

  private List<Projection.Order> sort(Declaration declared, List<String> exposed) {
    Map<String, Projection.Order> orders = new LinkedHashMap<>();
    for (SourceString key : declared.strings("sort")) {
      boolean descending = key.text().startsWith("-");
      var path = new SourceString(key.text().substring(descending ? 1 : 0), key.position());
      if (!exposed.contains(path.text()) && typeAt(declared, path) != null) {
        requireExposed(declared, exposed, path, "sorts only by");
      }
      if (orders.putIfAbsent(path.text(), new Projection.Order(path.text(), descending)) != null) {
        declared.error(key.position(), path.quoted() + " is listed twice.");
      }
    }
    return List.copyOf(orders.values());
  }

  private void requireExposed(
      Declaration declared, List<String> exposed, SourceString path, String use) {
    if (!exposed.contains(path.text())
        && !BUILT_IN.contains(path.text())
        && exposed.stream().noneMatch(field -> isMisspelt(field, path))) {
      declared.error(
          path.position(),
          "A projection " + use + " what it exposes. Add " + path.quoted() + " to 'fields'.");
    }
  }

  /** Whether an exposed name is a misspelling of this one, and so is already reported. */
  private boolean isMisspelt(String exposed, SourceString meant) {
    return !entity.fields().containsKey(exposed)
        && meant.text().equals(Spelling.nearest(exposed, entity.fields().keySet()));
  }

  /** The type at the end of a path through refs, or null after reporting an error. */
  private @Nullable FieldType typeAt(Declaration in, SourceString path) {
    List<String> steps = List.of(path.text().split("\\.", -1));
    if (steps.size() > MAX_REFS_IN_PATH + 1) {
      in.error(path.position(), "A path goes through at most " + MAX_REFS_IN_PATH + " refs.");
      return null;
    }
    FieldType type = new FieldType.Ref(entity.name(), null);
    String walked = "";
    for (String step : steps) {
      if (!(type instanceof FieldType.Ref ref)) {
        in.error(
            path.position(), "A path goes only through refs, and " + path.quoted() + " does not.");
        return null;
      }
      type =
          typeOf(
              in,
              context.symbols().entity(ref.to()),
              walked,
              new SourceString(step, path.position()));
      if (type == null) {
        return null;
      }
      walked += step + ".";
    }
    return type;
  }

  private static @Nullable FieldType typeOf(
      Declaration in, EntitySymbol owner, String walked, SourceString step) {
    FieldSymbol field = owner.fields().get(step.text());
    if (field != null && field.isCollection()) {
      in.error(
          step.position(),
          "A projection cannot read the collection "
              + step.quoted()
              + ". Read a count or a sum of it.");
    } else if (field == null && BUILT_IN.contains(step.text())) {
      return step.text().equals("id")
          ? new FieldType.Text(1, FieldValues.MAX_ID_LENGTH, null)
          : new FieldType.Whole(null, null);
    } else if (field == null) {
      in.reportUnknown(
          new SourceString(walked + step.text(), step.position()),
          "field",
          owner.readableFields().stream().map(walked::concat).toList());
    }
    return field == null ? null : field.type();
  }
}
