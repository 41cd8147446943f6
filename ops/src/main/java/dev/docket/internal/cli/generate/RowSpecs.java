package dev.docket.internal.cli.generate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Report;
import dev.docket.internal.blueprint.query.GroupChecker;
import dev.docket.internal.blueprint.query.GroupColumn;
import dev.docket.internal.cli.generate.RecordMember.Presence;
import dev.docket.query.Aggregate;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.typed.ValueReader;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes the record for a projection's rows, or a report's groups. */
record RowSpecs(EffectiveBlueprint program, ClassNames classes, Entity entity) {
  private static final Set<Aggregate.Kind> NEVER_NULL =
      EnumSet.of(Aggregate.Kind.COUNT, Aggregate.Kind.COUNT_DISTINCT, Aggregate.Kind.SUM);

  /**
   * @param certain whether every row has a value there, even after an erasure
   * @param choices its enum, if it has choices
   */
  private record PathTarget(
      FieldType type, String label, boolean certain, Supplier<ClassName> choices) {}

  TypeSpec of(Projection projection) {
    ClassName type = classes.of(entity, projection);
    Report report = projection.report();
    List<RecordMember> members =
        report == null
            ? Stream.concat(Stream.of("id", "version"), projection.fields().stream())
                .distinct()
                .map(path -> column(path, projection.history()))
                .toList()
            : GroupChecker.check(report.group(), path -> resolve(path).type()).values().stream()
                .map(this::column)
                .toList();
    String description = "%s: a row of the projection %s of %s.";
    TypeSpec.Builder row =
        new RecordSpecs(type, null, members)
            .record(description.formatted(projection.label(), projection.name(), entity.name()));
    List<String> columns = members.stream().map(RecordMember::name).toList();
    Map<String, String> constants = JavaNames.constants(columns);
    for (String column : columns) {
      String constant = requireNonNull(constants.get(column));
      row.addField(
          FieldSpec.builder(String.class, constant, PUBLIC, STATIC, FINAL)
              .initializer("$S", column)
              .build());
    }
    return row.addMethod(
            MethodSpec.methodBuilder("query")
                .addModifiers(PUBLIC, STATIC)
                .returns(QueryRequest.class)
                .addStatement(
                    "return $T.of($S, $S)", QueryRequest.class, entity.name(), projection.name())
                .build())
        .addMethod(
            MethodSpec.methodBuilder("rows")
                .addModifiers(PUBLIC, STATIC)
                .addParameter(QueryRecord.class, "answer")
                .returns(JavaType.generic(List.class, type))
                .addStatement(
                    "return $T.rows(answer, $S, $S, $T::from)",
                    ValueReader.class,
                    entity.name(),
                    projection.name(),
                    type)
                .build())
        .build();
  }

  /** A row of the past may be from before a field was required. */
  private RecordMember column(String path, boolean history) {
    PathTarget target = resolve(path);
    JavaType type = JavaType.of(target.type(), false, target.choices());
    if (program.personal().isPersonal(entity, List.of(path.split("\\.", -1)))) {
      return new RecordMember(
          path, type, Presence.OPTIONAL, target.label() + ", null if it is absent or erased");
    }
    boolean certain = path.equals("id") || path.equals("version") || (target.certain() && !history);
    return new RecordMember(
        path, type, certain ? Presence.REQUIRED : Presence.OPTIONAL, target.label());
  }

  private RecordMember column(GroupColumn column) {
    PathTarget target = resolve(requireNonNullElse(column.field(), "id"));
    return new RecordMember(
        column.name(),
        JavaType.of(column.shownType(), false, target.choices()),
        NEVER_NULL.contains(column.aggregate()) ? Presence.REQUIRED : Presence.OPTIONAL,
        column.aggregate() == null
            ? target.label()
            : column.aggregate().wireName() + " of " + requireNonNullElse(column.field(), "rows"));
  }

  private PathTarget resolve(String path) {
    return resolve(entity, path, true);
  }

  private PathTarget resolve(Entity owner, String path, boolean reached) {
    int dot = path.indexOf('.');
    if (dot >= 0) {
      Field ref = owner.field(path.substring(0, dot));
      Entity next = program.entity(((FieldType.Ref) ref.type()).to());
      return resolve(next, path.substring(dot + 1), reached && certain(owner, ref));
    }
    if (path.equals("id") || path.equals("version")) {
      FieldType type = path.equals("id") ? FieldType.Text.ID : new FieldType.Whole(null, null);
      return new PathTarget(type, JavaNames.capitalized(path), reached, () -> classes.of(owner));
    }
    Field field = owner.field(path);
    return new PathTarget(
        field.type(),
        field.presentation().label(),
        reached && certain(owner, field),
        () -> classes.of(owner, field));
  }

  private boolean certain(Entity owner, Field field) {
    boolean total =
        field.computation() instanceof Computation.Rollup rollup && rollup.extreme() == null;
    return (total || field.required()) && program.personal().subjects(owner, field).isEmpty();
  }
}
