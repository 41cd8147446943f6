package dev.docket.internal.node;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.log.LogFormat;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.FrozenSessions;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.PeriodicTask;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's part in choosing a log's writer. Each heartbeat renews its lease or takes a free one,
 * and ends the sessions with which frozen nodes hold others up. Two nodes that both believe that
 * they hold the lease are only slower.
 */
public final class WriterLease implements AutoCloseable {
  public static final Duration HEARTBEAT = Duration.ofMillis(250);

  private static final Logger LOG = LoggerFactory.getLogger(WriterLease.class);
  private static final int BEATS_PER_SWEEP = 4;

  /** Long enough for a writer to recover from an outage of the database, and keep its lease. */
  private static final int MAX_UNFIT_BEATS = 12;

  private final NodeKey key = new NodeKey();
  private final NodeTable table;
  private final LeasePolicy policy;
  private final BooleanSupplier fit;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final PeriodicTask timer = new PeriodicTask("docket-lease");

  private volatile Node self;
  private volatile @Nullable View view;
  private long beats;
  private long lastFitBeat;

  /**
   * @param askedNanos from before the heartbeat, so this node's lease ends no later than the
   *     database's clock says
   */
  private record View(Roster roster, boolean held, long askedNanos) {}

  /**
   * @param logIndex the log's place among several, or empty if it is the only one
   * @param fit whether this node's writer works. One that does not gives the lease up
   */
  public WriterLease(Database database, OptionalInt logIndex, BooleanSupplier fit) {
    this.fit = fit;
    table = new NodeTable(database);
    policy = new LeasePolicy(logIndex);
    self = new Node(database.nodeId(), LogFormat.VERSION, key.publicKey(), null, false, Set.of());
  }

  /** Joins the roster, and stays in it until {@link #close}. */
  public void start() {
    renew();
    timer.start(HEARTBEAT, "Frozen nodes cannot be looked for", this::beat);
  }

  public Node self() {
    return self;
  }

  public NodeKey key() {
    return key;
  }

  /** As of the last heartbeat. */
  public Roster roster() {
    return requireNonNull(view).roster();
  }

  /** False as soon as a renewal is overdue, as after a pause of this process. */
  public boolean isHeld() {
    View last = view;
    return last != null
        && last.held()
        && System.nanoTime() - last.askedNanos() < Roster.TIME_TO_LIVE.toNanos();
  }

  /** Runs the listener, which must not block, after each heartbeat. */
  public void afterHeartbeat(Runnable listener) {
    listeners.add(listener);
  }

  /** Changes what this node says of itself, and tells the others now if the store answers. */
  public synchronized void announce(UnaryOperator<Node> change) {
    self = change.apply(self);
    if (!timer.isClosed()) {
      tryToRenew();
    }
  }

  /** One heartbeat. Returns the roster as it then stands, or throws if the store fails. */
  public synchronized Roster renew() {
    if (timer.isClosed()) {
      return roster();
    }
    long askedNanos = System.nanoTime();
    Node shown = beats - lastFitBeat > MAX_UNFIT_BEATS ? self.withAddress(null) : self;
    Roster roster = table.heartbeat(shown);
    policy.observe(roster.now());
    if (policy.shouldTake(roster, shown)) {
      roster = table.moveLease(roster.leasedTo(), shown.id());
    }
    boolean held = roster.holder().filter(holder -> holder.id().equals(shown.id())).isPresent();
    if (held != (view != null && view.held()) && roster.heartbeats().size() > 1) {
      LOG.info(held ? "This node is now the log's writer" : "This node is no longer the writer");
    }
    view = new View(roster, held, askedNanos);
    listeners.forEach(Runnable::run);
    return roster;
  }

  private synchronized void beat() {
    View before = view;
    tryToRenew();
    if (!requireNonNull(view).equals(before)) {
      beats++;
      lastFitBeat = fit.getAsBoolean() ? beats : lastFitBeat;
      sweep();
    }
  }

  private void tryToRenew() {
    Faults.reporting("This node's heartbeat failed", this::renew).run();
  }

  private void sweep() {
    List<Node> lapsed = policy.trustsLapses(roster()) ? roster().lapsed() : List.of();
    if (!lapsed.isEmpty() || beats % BEATS_PER_SWEEP == 0) {
      table.run(sql -> FrozenSessions.end(sql, lapsed.stream().map(Node::id).toList()));
    }
    if (!lapsed.isEmpty() && beats % BEATS_PER_SWEEP == 0) {
      table.prune();
    }
  }

  /** Leaves the roster, which frees the lease. */
  @Override
  public void close() {
    timer.close();
    synchronized (this) {
      try (table) {
        table.remove(self.id());
      } catch (RuntimeException unreachable) {
        LOG.debug("This node's heartbeat is left to lapse", unreachable);
      }
    }
  }
}
