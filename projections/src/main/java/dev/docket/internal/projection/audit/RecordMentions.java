package dev.docket.internal.projection.audit;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.audit.PostingTable.Posting;
import dev.docket.internal.projection.audit.PostingTable.SortKey;
import dev.docket.internal.projection.engine.ReadModelVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * The record index as erasure and a subject's report use it. It knows nothing of what is personal,
 * so it also finds values that were stored before their field was marked. A position is that of a
 * record's first seed, or of a migration's values.
 */
public final class RecordMentions {
  private final PostingTable postings;

  public RecordMentions(DSLContext sql, ReadModelVersion index) {
    postings = new PostingTable(sql, index);
  }

  /** All that names, reads or changes an instance, in the order of the log. */
  public List<Long> positions(InstanceStream instance) {
    var terms = new IndexTerms(instance.tenant());
    return find(
        terms.instance(instance.entityId(), instance.id()),
        terms.mention(instance.entityId(), instance.id()),
        terms.migrated(instance.entityId(), instance.id()));
  }

  public List<Long> sentBy(String tenant, String actor) {
    return find(new IndexTerms(tenant).actor(actor));
  }

  /** The refused records that hold one of these texts, in any letter case. */
  public List<Long> refusalsWith(String tenant, Stream<String> texts) {
    return find(texts.map(new IndexTerms(tenant)::refusedText).toArray(UUID[]::new));
  }

  /** Where the chain holds the {@code instance.erased} events whose erasures are not complete. */
  public List<Long> unfinishedErasures() {
    return find(IndexTerms.unfinishedErasure());
  }

  /** Whether any record but these cites a document. */
  public boolean isCitedBeyond(Set<Long> records, String tenant, String sha256) {
    return postings.find(new IndexTerms(tenant).document(sha256), records.size() + 1).stream()
        .anyMatch(citing -> !records.contains(citing.position()));
  }

  /** Gives a record that is in the index the terms of its redacted events. */
  public void reindex(
      List<LoggedEvent> before, List<LoggedEvent> after, LongFunction<Program> programs) {
    LoggedEvent first = before.get(0);
    var key = new SortKey(LogEntry.micros(((ActionSeed) first.payload()).at()), first.position());
    Set<UUID> had = terms(before, programs);
    Set<UUID> has = terms(after, programs);
    postings.delete(missing(had, has, key));
    postings.insert(missing(has, had, key));
  }

  /** Whether a record's events have other terms after their redaction. */
  public static boolean differ(
      List<LoggedEvent> before, List<LoggedEvent> after, LongFunction<Program> programs) {
    return !terms(before, programs).equals(terms(after, programs));
  }

  private static Set<UUID> terms(List<LoggedEvent> events, LongFunction<Program> programs) {
    List<AttemptTerms> attempts = new ArrayList<>();
    for (LoggedEvent event : events) {
      if (event.payload() instanceof ActionSeed) {
        attempts.add(new AttemptTerms(event, programs));
      } else {
        attempts.get(attempts.size() - 1).add(event);
      }
    }
    return attempts.stream()
        .flatMap(attempt -> attempt.terms().stream())
        .collect(Collectors.toSet());
  }

  private static List<Posting> missing(Set<UUID> of, Set<UUID> from, SortKey key) {
    return of.stream()
        .filter(term -> !from.contains(term))
        .map(term -> new Posting(term, key))
        .toList();
  }

  private List<Long> find(UUID... terms) {
    return Stream.of(terms)
        .flatMap(term -> postings.find(term, Integer.MAX_VALUE).stream())
        .map(SortKey::position)
        .distinct()
        .sorted()
        .toList();
  }
}
