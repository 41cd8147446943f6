package dev.docket.internal.projection.audit;

import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetCausalChain.Link;
import dev.docket.audit.GetCausalChain.Planned;
import dev.docket.audit.GetCausalChain.Step;
import dev.docket.audit.RecordSummary;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.EffectSource;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.request.NameRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Follows causation ids in both directions from one record. Callers can set those ids, so they may
 * form a cycle.
 */
final class CausalChainReader {
  private final ReadSnapshot snapshot;
  private final ProgramCache programs;
  private final PostingTable postings;
  private final String tenant;
  private final Set<String> seen = new HashSet<>();
  private final List<Link> links = new ArrayList<>();
  private boolean complete = true;

  private CausalChainReader(
      ReadSnapshot snapshot, ProgramCache programs, ReadModelVersion index, String tenant) {
    this.snapshot = snapshot.of(tenant);
    this.programs = programs;
    this.tenant = tenant;
    postings = new PostingTable(snapshot.sql(), index);
  }

  static GetCausalChain.Chain of(
      GetCausalChain query, ReadSnapshot snapshot, ProgramCache programs, ReadModelVersion index) {
    var chain = new CausalChainReader(snapshot, programs, index, query.actor().tenant());
    chain.add(
        0, summary -> false, StoredRecord.readFor(query.actor(), snapshot.log(), query.recordId()));
    chain.addCauses();
    Collections.reverse(chain.links);
    chain.addConsequences();
    return new GetCausalChain.Chain(query.recordId(), chain.links, chain.complete);
  }

  private void addCauses() {
    for (int next = 0; next < links.size(); next++) {
      Link effect = links.get(next);
      Optional.ofNullable(effect.record().causationId())
          .filter(id -> NameRules.isValid(id, FieldValues.MAX_ID_LENGTH))
          .flatMap(id -> StoredRecord.read(snapshot.log(), tenant, id))
          .filter(cause -> fits(-effect.depth(), GetCausalChain.MAX_RECORDS))
          .ifPresent(
              cause ->
                  add(
                      effect.depth() - 1,
                      summary -> effect.claimed() || !sentByEffect(effect.record()),
                      cause));
    }
  }

  /** Breadth first, and oldest first among those with one cause. */
  private void addConsequences() {
    int start = links.size();
    for (int next = start - 1; next < links.size(); next++) {
      Link cause = links.get(next);
      List<PostingTable.SortKey> sortKeys =
          new ArrayList<>(
              postings.find(
                  new IndexTerms(tenant).causation(cause.record().recordId()),
                  GetCausalChain.MAX_RECORDS + 1));
      Collections.reverse(sortKeys);
      for (PostingTable.SortKey sortKey : sortKeys) {
        if (!fits(links.size() - start, GetCausalChain.MAX_RECORDS)) {
          return;
        }
        StoredRecord record = RecordSearch.read(snapshot.log(), sortKey);
        add(cause.depth() + 1, summary -> cause.claimed() || !sentByEffect(summary), record);
      }
    }
  }

  /** A webhook is sent by the system too, but its causation id is its sender's choice. */
  private boolean sentByEffect(RecordSummary record) {
    return EffectSource.effectId(Actor.of(record.actor(), tenant), record.source()).isPresent();
  }

  private void add(int depth, Predicate<RecordSummary> claimed, StoredRecord record) {
    if (seen.add(record.recordId())) {
      List<Planned> effects =
          record.collect(ActionJournal::effects).stream()
              .map(
                  effect ->
                      new Planned(effect.effectId(), effect.name(), effect.action(), effect.id()))
              .toList();
      RecordSummary summary = RecordSummaries.of(record);
      links.add(
          new Link(
              depth, claimed.test(summary), summary, truncate(steps(record)), truncate(effects)));
    }
  }

  /**
   * Decides each attempt again to list its commands. An attempt that failed, or that does not
   * replay, adds none. One that an erasure keeps from replaying lists its writes.
   */
  private List<Step> steps(StoredRecord record) {
    List<Step> steps = new ArrayList<>();
    for (Attempt attempt : record.attempts()) {
      var trace = new Trace();
      Program program = programs.generation(snapshot.log(), attempt.seed().generation());
      var logged = LoggedAttempt.read(snapshot.log(), record.recordId(), attempt);
      if (logged.retrace(program, trace).isPresent()) {
        int earlier = steps.size();
        for (Trace.Command command : trace.commands()) {
          Trace.Command parent = command.parent();
          Integer parentIndex = parent == null ? null : earlier + parent.number();
          steps.add(new Step(command.action(), command.id(), parentIndex));
        }
      } else if (attempt.seed().erased()) {
        for (LoggedEvent event : logged.changes()) {
          steps.add(
              new Step(
                  ((InstanceEvent) event.payload()).action(),
                  InstanceStream.of(event.stream()).id(),
                  null));
        }
      }
    }
    return steps;
  }

  private <T> List<T> truncate(List<T> items) {
    return fits(items.size() - 1, GetCausalChain.MAX_STEPS)
        ? items
        : List.copyOf(items.subList(0, GetCausalChain.MAX_STEPS));
  }

  private boolean fits(int index, int limit) {
    complete &= index < limit;
    return index < limit;
  }
}
