package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.Practice.STAFF;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.StartBulkJob;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.SampleGraphs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Random work for one tenant, and for its neighbours. One seed gives the same on any node. */
final class PracticeWork {

  private static final List<String> BOOKS = List.of("b0", "b1", "b2", "b3", "b4");

  final Practice practice;

  /** Each keyed request, its record, and when it was sent. */
  final List<Sent> sent = new ArrayList<>();

  final List<String> readers = new ArrayList<>();
  final List<String> jobs = new ArrayList<>();
  private final List<String> unusedUploads = new ArrayList<>();
  private final Random random;
  private int number;

  record Sent(ActionRequest request, ActionRecord record, Instant at) {}

  PracticeWork(Practice practice, long seed) {
    this.practice = practice;
    random = new Random(seed);
    send("people.practitioner.create", "dale", Map.of("name", "Dale"));
    send(
        "people.patient.create",
        "pia",
        Map.of("name", "Pia", "email", "pia@example.com", "wantsReminders", true));
    BOOKS.forEach(book -> send("desk.book.create", book, book(book)));
    cluster().start(SampleGraphs.sequence());
  }

  ClusterClient cluster() {
    return new ClusterClient(practice.docket, STAFF, "main");
  }

  /** Requests, some of which are refused. They leave effects, timers, jobs and uploads pending. */
  void request(int count) {
    for (int i = 0; i < count; i++) {
      String book = BOOKS.get(random.nextInt(BOOKS.size()));
      String id = "n" + number++;
      switch (random.nextInt(13)) {
        case 0 -> send("desk.book.create", id, book(random.nextBoolean() ? id : book));
        case 1, 2 -> send("desk.book.update", book, Map.of("price", random.nextInt(12)));
        case 3, 4 -> send(Practice.lend(book));
        case 5 -> send("desk.book.loan.giveBack", book, Map.of());
        case 6 -> unusedUploads.add(practice.upload(("photo " + id).getBytes(UTF_8)));
        case 7 -> addReader(id);
        case 8 ->
            book(id, practice.clock.instant().plus(Duration.ofHours(30 + random.nextInt(99))));
        case 9 -> invoice(id);
        case 10 -> startJob(id);
        case 11 -> cluster().touch(1);
        default -> practice.addBook(Practice.staff("on main"), id);
      }
    }
  }

  void eraseSomeone() {
    String id = "n" + number++;
    unusedUploads.add(practice.upload(("photo " + id).getBytes(UTF_8)));
    addReader(id);
    send("desk.reader.erase", readers.get(random.nextInt(readers.size())), Map.of());
  }

  void passTime() {
    practice.pass(Duration.ofMinutes(10 + random.nextInt(600)));
  }

  private Map<String, ?> book(String title) {
    return Map.of("title", title, "price", random.nextInt(12), "shelf", "s");
  }

  private void addReader(String id) {
    send(
        "desk.reader.create",
        id,
        unusedUploads.isEmpty()
            ? Map.of("name", "Reader " + id)
            : Map.of("name", "Reader " + id, "photo", unusedUploads.remove(0)));
    if (sent.get(sent.size() - 1).record().error() == null) { // Its upload may have expired.
      readers.add(id);
    }
  }

  private void book(String id, Instant startsAt) {
    send(
        "scheduling.appointment.create",
        id,
        Map.of("patient", "pia", "practitioner", "dale", "startsAt", startsAt.toString()));
    if (random.nextBoolean()) {
      send("scheduling.appointment.booking.confirm", id, Map.of());
    }
  }

  private void invoice(String id) {
    var item = Map.of("description", "Visit", "unitPrice", 20 + random.nextInt(80));
    send("billing.invoice.create", id, Map.of("patient", "pia", "items", List.of(item)));
    send("billing.invoice.settlement.issue", id, Map.of());
    send("billing.invoice.settlement.pay", id, Map.of("amount", 10 + random.nextInt(80)));
  }

  private void startJob(String key) {
    var request = BulkRequest.of("desk.book.loan.giveBack", "list", Map.of()).withKey(key);
    jobs.add(practice.docket.call(new StartBulkJob(STAFF, request)).jobId());
  }

  private void send(String action, String id, Map<String, ?> payload) {
    send(ActionCommand.of(action, id, payload));
  }

  private void send(ActionCommand command) {
    practice.clock.set(practice.clock.instant().plusSeconds(1));
    ActionRequest request = ActionRequest.of(command).withKey("k" + sent.size());
    ActionRecord record = practice.docket.call(new ExecuteActions(STAFF, request));
    sent.add(new Sent(request, record, practice.clock.instant()));
  }
}
