package dev.docket.link;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Projection;
import dev.docket.blueprint.Values;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FieldPart;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Links one entity's projections. */
final class Projections {
  static final int MAX_REFS_IN_PATH = 4;
  static final int MAX_COLUMNS = 400;
  private static final List<String> BUILT_IN = List.of("id", "version");

  private final Context context;
  private final EntityPart entity;

  Projections(Context context, EntityPart entity) {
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
    List<Word> fields = declared.words("fields");
    fields.forEach(path -> typeAt(declared, path));
    if (fields.size() > MAX_COLUMNS) {
      declared.faultInValue("fields", "A projection has at most " + MAX_COLUMNS + " fields.");
    }
    List<String> exposed =
        fields.stream().map(Word::text).filter(path -> !BUILT_IN.contains(path)).toList();
    Compiled where =
        context
            .expressions()
            .condition(declared, "where", Sight.request("A projection's 'where'", entity));
    return new Projection(
        declared.name(),
        declared.token(),
        declared.label(),
        context.outline().rolesOf(declared),
        Compiled.expressionOf(where),
        where == null ? null : new Lowering(where, path -> typeAt(declared, path)).lower(),
        exposed,
        declared.words("search").stream().map(path -> searched(declared, exposed, path)).toList(),
        sort(declared, exposed),
        declared.flag("history", false));
  }

  /** Searching a field that is not shown would reveal it a letter at a time. */
  private String searched(Declaration declared, List<String> exposed, Word path) {
    FieldType type = typeAt(declared, path);
    if (type != null
        && !(type instanceof FieldType.Text
            || type instanceof FieldType.Choice
            || type instanceof FieldType.Whole
            || type instanceof FieldType.Ref)) {
      declared.fault(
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
    for (Word key : declared.words("sort")) {
      boolean descending = key.text().startsWith("-");
      var path = new Word(key.text().substring(descending ? 1 : 0), key.position());
      if (!exposed.contains(path.text()) && typeAt(declared, path) != null) {
        requireExposed(declared, exposed, path, "sorts only by");
      }
      if (orders.putIfAbsent(path.text(), new Projection.Order(path.text(), descending)) != null) {
        declared.fault(key.position(), path.quoted() + " is listed twice.");
      }
    }
    return List.copyOf(orders.values());
  }

  private void requireExposed(Declaration declared, List<String> exposed, Word path, String use) {
    if (!exposed.contains(path.text())
        && !BUILT_IN.contains(path.text())
        && exposed.stream().noneMatch(field -> isMisspelt(field, path))) {
      declared.fault(
          path.position(),
          "A projection " + use + " what it exposes. Add " + path.quoted() + " to 'fields'.");
    }
  }

  /** Whether an exposed name is a misspelling of this one, and so is already reported. */
  private boolean isMisspelt(String exposed, Word meant) {
    return !entity.fields().containsKey(exposed)
        && meant.text().equals(Spelling.nearest(exposed, entity.fields().keySet()));
  }

  /** The type at the end of a path through refs, or null after reporting an error. */
  private @Nullable FieldType typeAt(Declaration in, Word path) {
    List<String> steps = List.of(path.text().split("\\.", -1));
    if (steps.size() > MAX_REFS_IN_PATH + 1) {
      in.fault(path.position(), "A path goes through at most " + MAX_REFS_IN_PATH + " refs.");
      return null;
    }
    FieldType type = new FieldType.Ref(entity.name(), null);
    String walked = "";
    for (String step : steps) {
      if (!(type instanceof FieldType.Ref ref)) {
        in.fault(
            path.position(), "A path goes only through refs, and " + path.quoted() + " does not.");
        return null;
      }
      type =
          typeOf(in, context.outline().entity(ref.to()), walked, new Word(step, path.position()));
      if (type == null) {
        return null;
      }
      walked += step + ".";
    }
    return type;
  }

  private static @Nullable FieldType typeOf(
      Declaration in, EntityPart owner, String walked, Word step) {
    FieldPart field = owner.fields().get(step.text());
    if (field != null && field.isCollection()) {
      in.fault(
          step.position(),
          "A projection cannot read the collection "
              + step.quoted()
              + ". Read a count or a sum of it.");
    } else if (field == null && BUILT_IN.contains(step.text())) {
      return step.text().equals("id")
          ? new FieldType.Text(1, Values.MAX_ID_LENGTH, null)
          : new FieldType.Whole(null, null);
    } else if (field == null) {
      in.unknown(
          new Word(walked + step.text(), step.position()),
          "field",
          owner.readable().stream().map(walked::concat).toList());
    }
    return field == null ? null : field.type();
  }
}
