package dev.docket.internal.action.decision;

import dev.docket.decision.Stage;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The commands, checks, reads and writes of one decision, including refused work. It holds stored
 * values, so it may reach a caller only through an explanation, which filters them. Tracing adds no
 * reads and spends no steps.
 */
public final class Trace {
  /** Collects nothing, and may be shared. */
  public static final Trace OFF = new Trace(false);

  /**
   * A command that the decision started.
   *
   * @param number its index among all started commands
   * @param index of the request's command that it is, or that led to it
   * @param parent the command whose {@code then} made it, by {@code call}
   */
  public record Command(
      int number,
      int index,
      String action,
      @Nullable String id,
      @Nullable Command parent,
      @Nullable ActionCall call) {}

  /**
   * A check that ran.
   *
   * @param command for an invariant, the command whose write caused the check
   * @param instance what it was checked on
   * @param paths all that its expression could read, whether or not it did
   * @param values the values of its sub-expressions
   */
  public record CheckResult(
      Command command,
      @Nullable InstanceKey instance,
      Stage stage,
      String token,
      String expression,
      boolean passed,
      Set<String> paths,
      ObjectNode values) {}

  /** A write, which stands only if its atomic unit commits. */
  public record Write(Command command, Decision.Change change) {}

  /** A field of an instance, as an expression selects it. */
  public record Selection(InstanceKey instance, String field) {}

  private final boolean on;
  private final List<Command> commands = new ArrayList<>();
  private final List<CheckResult> checks = new ArrayList<>();
  private final List<Write> writes = new ArrayList<>();
  private final List<Row> read = new ArrayList<>();
  private final Set<InstanceKey> touched = new LinkedHashSet<>();
  private final Set<Selection> selected = new HashSet<>();

  /** Collects one decision. */
  public Trace() {
    this(true);
  }

  private Trace(boolean on) {
    this.on = on;
  }

  public List<Command> commands() {
    return Collections.unmodifiableList(commands);
  }

  public List<CheckResult> checks() {
    return Collections.unmodifiableList(checks);
  }

  /** Returns the check that failed, if any did. */
  public Optional<CheckResult> failure() {
    return checks.stream().filter(check -> !check.passed()).findFirst();
  }

  /** The decision's changes, then those of a refused unit. */
  public List<Write> writes() {
    return Collections.unmodifiableList(writes);
  }

  /** The rows that were read from the state. */
  public List<Row> read() {
    return Collections.unmodifiableList(read);
  }

  /** The instances that were written, or whose computed fields were. */
  public Set<InstanceKey> touched() {
    return Collections.unmodifiableSet(touched);
  }

  /** The fields that expressions read or tested. A row that was read has others too. */
  public Set<Selection> selected() {
    return Collections.unmodifiableSet(selected);
  }

  public boolean isOn() {
    return on;
  }

  public void addCommand(Command command) {
    if (on) {
      commands.add(command);
    }
  }

  public void addCheck(CheckResult check) {
    if (on) {
      checks.add(check);
    }
  }

  public void addWrite(Command command, Decision.Change change) {
    if (on) {
      writes.add(new Write(command, change));
    }
  }

  public void addRead(Row row) {
    if (on) {
      read.add(row);
    }
  }

  public void addSelection(InstanceKey instance, String field) {
    if (on) {
      selected.add(new Selection(instance, field));
    }
  }

  public void addTouched(InstanceKey key) {
    if (on) {
      touched.add(key);
    }
  }
}
