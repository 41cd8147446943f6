package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.Practice.STAFF;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.action.GetOrigins;
import dev.docket.action.Status;
import dev.docket.admission.ListHistory;
import dev.docket.api.Request;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetSubject;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.SearchRecords;
import dev.docket.bulk.GetBulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListBulkResults;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.error.RefusedException;
import dev.docket.file.FetchFile;
import dev.docket.internal.assembly.PracticeWork.Sent;
import dev.docket.internal.json.Json;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.value.AnyValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks a node all that it can say of the tenant's present and past. */
final class PracticeAnswers {

  private static final Map<String, String> PROJECTIONS =
      Map.of(
          "desk.book",
          "list",
          "desk.shelf",
          "list",
          "desk.reader",
          "list",
          "billing.invoice",
          "list",
          "scheduling.appointment",
          "calendar");

  /** One in this many requests is asked about, and the first of each action. */
  private static final int SAMPLE = 10;

  private final PracticeWork work;
  private final DocketAssembly docket;
  private final Map<String, JsonNode> answers = new LinkedHashMap<>();

  private PracticeAnswers(PracticeWork work, DocketAssembly docket) {
    this.work = work;
    this.docket = docket;
  }

  /** By question. An answer's position is left out only where it is the log's present end. */
  static Map<String, JsonNode> of(PracticeWork work, DocketAssembly docket) {
    var asked = new PracticeAnswers(work, docket);
    asked.askPresent();
    Set<String> actions = new HashSet<>();
    for (int i = 0; i < work.sent.size(); i++) {
      Sent sent = work.sent.get(i);
      if (actions.add(sent.request().commands().get(0).action()) || i % SAMPLE == 0) {
        asked.askRecord(i, sent);
      }
    }
    return asked.answers;
  }

  private void askPresent() {
    PROJECTIONS.forEach(
        (entity, projection) -> askRows(entity, QueryRequest.of(entity, projection)));
    ask("records", new SearchRecords(STAFF, RecordFilter.ANY, null, 100));
    ask(
        "records of b1",
        new SearchRecords(STAFF, RecordFilter.ANY.on("desk.book", "b1"), null, 100));
    ask("effects", ListEffects.of(STAFF, null));
    ask("jobs", new ListBulkJobs(STAFF, null, null, 100));
    ask("cluster", new ListHistory(STAFF, "main", 0, 100));
    ask("origins", new GetOrigins(STAFF, "desk.book", List.of("b1", "b2"), "file"));
    note("events", this::events);
    note(
        "broadcasts",
        () ->
            docket.call(new ReadBroadcasts(STAFF, 0L, null, null)).broadcasts().stream()
                .map(each -> without(each, "link"))
                .toList());
    note("replay", () -> without(docket.call(ReplayRecords.all(STAFF)), "position"));
    var since = work.sent.get(work.sent.size() / 2).at();
    note(
        "replay since",
        () -> without(docket.call(new ReplayRecords(STAFF, null, null, since)), "position"));
    AnyValue last = AnyValue.of(Practice.programJson(Practice.LAST_VERSION));
    note(
        "what if",
        () -> without(docket.call(new ReplayRecords(STAFF, null, last, null)), "position"));
    for (String book : List.of("b0", "b3")) {
      ask("history of " + book, new GetInstanceHistory(STAFF, "desk.book", book, null, 100));
    }
    for (String reader : work.readers) {
      ask("subject " + reader, new GetSubject(STAFF, "desk.reader", reader, null, 100));
      note("photo of " + reader, () -> photo(reader));
    }
    for (int i = 0; i < work.jobs.size(); i++) {
      ask("job " + i, new GetBulkJob(STAFF, work.jobs.get(i)));
      ask("refusals of job " + i, new ListBulkResults(STAFF, work.jobs.get(i), true, null, 100));
    }
  }

  private void askRecord(int number, Sent sent) {
    String id = sent.record().recordId();
    ask("explain " + number, new ExplainRecord(STAFF, id));
    ask("chain " + number, new GetCausalChain(STAFF, id));
    if (sent.record().status() == Status.COMMITTED) {
      ask("repeat " + number, new ExecuteActions(STAFF, sent.request()));
    }
    sent.record()
        .evidence()
        .forEach(cited -> ask("evidence " + number, new FetchEvidence(STAFF, id, cited.sha256())));
    for (String entity : List.of("desk.book", "desk.reader", "billing.invoice")) {
      QueryRequest query = QueryRequest.of(entity, "list");
      askRows(entity + " at " + number, query.at(new AsOf.Position(sent.record().position())));
      askRows(entity + " before " + number, query.at(new AsOf.Time(sent.at().minusMillis(1))));
    }
  }

  private List<ObjectNode> events() {
    List<ObjectNode> events = new ArrayList<>();
    ReadDomainEvents.Page page = new ReadDomainEvents.Page(List.of(), null, true);
    while (page.more()) {
      page = docket.call(new ReadDomainEvents(STAFF, page.token(), 3));
      page.entries().forEach(entry -> events.add(without(entry, "token")));
    }
    return events;
  }

  private String photo(String reader) {
    try (InputStream content =
        docket.call(new FetchFile(STAFF, "desk.reader", "list", reader, "photo")).open()) {
      return new String(content.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void askRows(String question, QueryRequest query) {
    note(question, () -> docket.call(new RunQuery(STAFF, query)).rows());
  }

  private void ask(String question, Request<?> request) {
    note(question, () -> docket.call(request));
  }

  private void note(String question, Supplier<Object> answer) {
    try {
      answers.put(question, Json.parse(Json.text(answer.get())));
    } catch (RefusedException refused) {
      if (!Set.of("NOT_FOUND", "IDEMPOTENCY_REUSE").contains(refused.problem().code())) {
        throw refused;
      }
      answers.put(question, Json.tree(refused.problem().code()));
    }
  }

  private static ObjectNode without(Object answer, String member) {
    return ((ObjectNode) Json.tree(answer)).without(member);
  }
}
