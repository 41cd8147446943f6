package dev.docket.internal.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.file.UploadFile;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.source.ParsedSource;
import dev.docket.internal.delivery.adapter.EmailAdapter;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.jdbc.Location;
import dev.docket.link.Installed;
import dev.docket.maintenance.VerifyLog;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/**
 * A node that runs the clinic and {@code desk.yaml}, and whose moves go only as a test steps them.
 */
final class Practice implements AutoCloseable {

  static final String TENANT = "north/1";
  static final Actor STAFF = staff(TENANT);
  static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);
  static final int LAST_VERSION = 3;

  final SettableClock clock = new SettableClock(Instant.parse("2026-03-02T09:00:00Z"));

  /** Each attempt that an adapter was given. */
  final List<Delivery> delivered = new CopyOnWriteArrayList<>();

  volatile Runnable duringAttempt = () -> {};
  DocketAssembly docket;
  private final DocketSettings settings;

  Practice(Location main, Map<String, Location> further) {
    DocketSettings given =
        DocketSettings.of(main)
            .withClock(clock)
            .with(adapter("email@1"))
            .with(adapter("courier@1"));
    for (var log : further.entrySet()) {
      given = given.withLog(log.getKey(), log.getValue());
    }
    settings = given;
    docket = start();
  }

  /**
   * With the first program, a shelf for the tenant on main, and one for a neighbour on each log.
   */
  static Practice opened(Location main, Map<String, Location> further) {
    var practice = new Practice(main, further);
    practice.deploy(1);
    practice.docket.directory().place(TENANT, DocketSettings.MAIN_LOG);
    practice.commit(STAFF, "desk.shelf.create", "s", Map.of());
    for (String log : practice.docket.logs().names()) {
      practice.docket.directory().place("on " + log, log);
      practice.commit(staff("on " + log), "desk.shelf.create", "s", Map.of());
    }
    return practice;
  }

  static Actor staff(String tenant) {
    return Actor.of(
        "rita", tenant, "receptionist", "accountant", "doctor", Roles.AUDITOR, Roles.OPERATOR);
  }

  /** The second changes a computed value, and the third migrates a field. */
  static ProgramSource program(int version) {
    String desk;
    try (InputStream file = Practice.class.getResourceAsStream("desk.yaml")) {
      desk = new String(file.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    if (version >= 2) {
      desk = desk.replace("self.price * 2", "self.price * 3");
    }
    if (version >= 3) {
      desk =
          desk.replace(
                  "serial: {",
                  "label: {type: string, migrate: \"old.title + '!'\"}\n              serial: {")
              .replace("[title, serial", "[title, label, serial")
              .replace("self.price * 3", "self.price * 4");
    }
    Map<String, String> texts = new HashMap<>(SamplePrograms.clinic().texts());
    texts.put("desk.yaml", desk);
    return ProgramSource.ofTexts(texts);
  }

  static JsonNode programJson(int version) {
    return ParsedSource.of(program(version)).root().toJson();
  }

  /** Another node on the same logs, which takes over a move that stands still. */
  DocketAssembly secondNode() {
    return DocketAssembly.start(settings);
  }

  void restart() {
    docket.close();
    docket = start();
  }

  void deploy(int version) {
    docket.deployFile(program(version));
  }

  ActionRecord commit(Actor actor, String action, String id, Map<String, ?> payload) {
    return commit(actor, ActionCommand.of(action, id, payload));
  }

  ActionRecord commit(Actor actor, ActionCommand command) {
    ActionRecord record = docket.call(new ExecuteActions(actor, ActionRequest.of(command)));
    assertThat(record.error()).isNull();
    return record;
  }

  ActionRecord addBook(Actor actor, String id) {
    return commit(actor, "desk.book.create", id, Map.of("title", id, "price", 10, "shelf", "s"));
  }

  static ActionCommand lend(String book) {
    return ActionCommand.of("desk.book.loan.lend", book, Map.of())
        .withEvidence("slip", "text/plain", ("slip of " + book).getBytes(UTF_8));
  }

  String upload(byte[] content) {
    return docket
        .call(new UploadFile(STAFF, "photo", "image/png", new ByteArrayInputStream(content)))
        .file();
  }

  void pass(Duration time) {
    clock.set(clock.instant().plus(time));
    docket.deliverDue();
  }

  Move begin(String to) {
    return docket.mover().begin(TENANT, to, ADMIN.id()).orElseThrow();
  }

  void moveTo(String log) {
    docket.mover().move(TENANT, log, ADMIN.id(), ProgressListener.NONE);
  }

  /** Takes steps until one of the move's logs has recorded an event of this type last. */
  void stepUntil(Move move, Class<? extends MoveEvent> reached) {
    while (!reached.isInstance(last(move.from())) && !reached.isInstance(last(move.to()))) {
      assertThat(docket.mover().step(move)).isTrue();
    }
  }

  MoveEvent last(String log) {
    return docket.logs().get(log).moves().status().last();
  }

  /** The logs whose own record says that they hold the tenant. */
  List<String> holders() {
    return docket.logs().all().stream()
        .filter(log -> log.tenants().read(own -> own.holds(TENANT)))
        .map(LogAssembly::name)
        .toList();
  }

  void assertVerifies() {
    assertThat(docket.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
  }

  private DocketAssembly start() {
    DocketAssembly started = DocketAssembly.start(settings);
    started.mover().close();
    return started;
  }

  private EffectAdapter adapter(String name) {
    return new EffectAdapter() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Installed.EffectAdapter declaration() {
        return name.equals("email@1")
            ? new EmailAdapter().declaration()
            : EffectAdapter.super.declaration();
      }

      @Override
      public Outcome deliver(Delivery delivery) {
        delivered.add(delivery);
        duringAttempt.run();
        return Outcome.delivered();
      }
    };
  }

  @Override
  public void close() {
    docket.close();
  }
}
