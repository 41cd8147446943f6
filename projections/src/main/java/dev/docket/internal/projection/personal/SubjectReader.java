package dev.docket.internal.projection.personal;

import dev.docket.audit.GetSubject;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Roles;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.audit.RecordMentions;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.request.AuditPaging;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.value.Values;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers {@link GetSubject} with the redactor, so that a report shows what an erasure would
 * remove.
 */
public record SubjectReader(
    ReadStore store, ProgramCache programs, AsyncReadModelRunner asyncModels, RecordIndex index) {
  public GetSubject.Report read(GetSubject query) {
    query.actor().require(Roles.AUDITOR);
    if (query.after() != null && !query.after().matches("[0-9]{1,18}")) {
      throw AuditPaging.invalidCursor();
    }
    return asyncModels.read(
        index,
        (snapshot, version) ->
            read(query, snapshot.withFixedPlans(), new RecordMentions(snapshot.sql(), version)));
  }

  private GetSubject.Report read(GetSubject query, ReadSnapshot snapshot, RecordMentions mentions) {
    Program today = snapshot.program();
    LogReader log = snapshot.log().of(query.actor().tenant());
    State state = InstanceReadModel.state(snapshot, query.actor().tenant());
    Row row = find(query, today.blueprint(), state);
    var subject =
        new InstanceStream(query.actor().tenant(), today.codec(row.entity()).id(), row.id());
    var redactor =
        new Redactor(
            log,
            generation -> programs.generation(log, generation),
            today,
            state,
            mentions,
            subject);
    List<Long> positions =
        redactor
            .positions()
            .tailSet(query.after() == null ? 0 : Long.parseLong(query.after()), false)
            .stream()
            .limit(query.limit() + 1L)
            .toList();
    List<Long> erasures =
        log.positions(
            subject.streamId().encode(),
            LogFormat.CODEC.nameOf(InstanceEvent.Erased.class).value());
    return new GetSubject.Report(
        query.entity(),
        row.id(),
        row.deleted(),
        erasures.isEmpty() ? null : log.at(erasures.get(erasures.size() - 1)).orElseThrow().time(),
        query.after() == null
            ? redactor.holders().stream()
                .flatMap(holder -> present(holder, snapshot, state, redactor.ownership()))
                .toList()
            : List.of(),
        positions.stream().limit(query.limit()).map(redactor::mention).toList(),
        positions.size() > query.limit() ? positions.get(query.limit() - 1).toString() : null);
  }

  private static Row find(GetSubject query, EffectiveBlueprint program, State state) {
    ActionDeclaration erase = program.actions().get(query.entity() + ".identity.erase");
    if (erase == null || erase.kind() != ActionDeclaration.Kind.ERASE) {
      throw ErrorCode.NOT_FOUND.refusal(
          "No personal values belong to an entity named "
              + QueryRefusals.quote(query.entity())
              + ".");
    }
    return UnicodeText.spellings(query.id()).stream()
        .filter(FieldConstraints::isStorable)
        .flatMap(id -> state.find(program.entity(erase.entity()), id).stream())
        .findFirst()
        .orElseThrow(() -> ErrorCode.NOT_FOUND.refusal("There has never been such an instance."));
  }

  private static Stream<GetSubject.Holder> present(
      InstanceStream holder, ReadSnapshot snapshot, State state, Ownership ownership) {
    EntityCodec codec = snapshot.program().codec(holder.entityId()).orElse(null);
    Row row = codec == null ? null : state.find(codec.entity(), holder.id()).orElse(null);
    if (codec == null || row == null) {
      return Stream.empty();
    }
    MarkHistory.Marked marked = ownership.marks.at(snapshot.program().generation());
    var version =
        new Ownership.Version(holder, snapshot.position(), codec.write(row, Field::isStored));
    ObjectNode values = Json.object();
    for (Field field : row.entity().fieldsAsAuthored()) {
      if (row.get(field) != null && ownership.owns(version, marked.subjects(row.entity(), field))) {
        values.set(field.name(), FieldValues.write(row.get(field)));
      }
    }
    return values.isEmpty()
        ? Stream.empty()
        : Stream.of(new GetSubject.Holder(row.entity().name(), row.id(), Values.of(values)));
  }
}
