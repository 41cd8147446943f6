package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.symbol.FieldPathResolver;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the fields that one projection shows, searches and sorts by. */
record ProjectionChecks(FieldPathResolver paths, Declaration declared, List<String> exposed) {
  private static final int MAX_FIELDS = 400;

  static void run(CompiledProgram program) {
    for (EntitySymbol entity : program.symbols().entities().values()) {
      for (Declaration declared : entity.declared().children("projections")) {
        var paths = new FieldPathResolver(program.symbols(), entity, declared);
        if (declared.has("group")) {
          Optional.ofNullable(program.entities().get(entity.name()))
              .map(linked -> linked.projections().get(declared.name()))
              .map(Projection::report)
              .ifPresent(new ReportChecks(program.diagnostics(), paths, declared)::run);
          continue;
        }
        List<SourceString> fields = declared.strings("fields");
        Map<String, @Nullable FieldType> shown = new HashMap<>();
        fields.forEach(path -> shown.put(path.text(), paths.typeAt(path)));
        if (fields.size() > MAX_FIELDS) {
          declared.errorInValue("fields", "A projection has at most " + MAX_FIELDS + " fields.");
        }
        var checks =
            new ProjectionChecks(paths, declared, fields.stream().map(SourceString::text).toList());
        declared.strings("search").forEach(checks::checkSearched);
        checks.checkSort(shown);
      }
    }
  }

  /** Searching a field that is not shown would reveal it a letter at a time. */
  private void checkSearched(SourceString path) {
    FieldType type = paths.typeAt(path);
    if (type instanceof FieldType.Text
        || type instanceof FieldType.Choice
        || type instanceof FieldType.Whole
        || type instanceof FieldType.Ref) {
      requireExposed(path, "searches only");
    } else if (type != null) {
      declared.error(
          path.position(),
          "Search matches text and integers, and the type of %s is %s. Derive a string from it and search that."
              .formatted(path.quoted(), type.typeName()));
    }
  }

  private void checkSort(Map<String, @Nullable FieldType> shown) {
    Set<String> seen = new HashSet<>();
    for (SourceString key : declared.strings("sort")) {
      SourceString path = key.withText(Projection.Order.parse(key.text()).field());
      FieldType type = exposed.contains(path.text()) ? shown.get(path.text()) : paths.typeAt(path);
      if (type != null && !type.hasOrder()) {
        declared.error(
            key.position(), path.quoted() + " is a " + type.typeName() + ", which has no order.");
      } else if (type != null) {
        requireExposed(path, "sorts only by");
      }
      if (!seen.add(path.text())) {
        declared.error(key.position(), path.quoted() + " is listed twice.");
      }
    }
  }

  private void requireExposed(SourceString path, String use) {
    if (!exposed.contains(path.text())
        && !SymbolTable.BUILT_IN_FIELDS.contains(path.text())
        && exposed.stream().noneMatch(field -> isMisspelt(field, path))) {
      declared.error(
          path.position(),
          "A projection " + use + " what it exposes. Add " + path.quoted() + " to 'fields'.");
    }
  }

  /** Whether an exposed name is a misspelling of this one, and so is already reported. */
  private boolean isMisspelt(String name, SourceString meant) {
    List<String> known = paths.entity().readableFields();
    return !known.contains(name) && meant.text().equals(Spelling.nearest(name, known));
  }
}
