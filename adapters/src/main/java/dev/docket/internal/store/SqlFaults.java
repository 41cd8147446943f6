package dev.docket.internal.store;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.SQLExceptionOverride;
import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.support.Faults;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ConcurrentModificationException;
import java.util.Set;

/** Classifies SQL failures, above all to tell an unavailable store from a wrong statement. */
public final class SqlFaults {
  /** PostgreSQL's classes: connection, rollback, resources, operator's intervention, system. */
  private static final Set<String> TRANSIENT_CLASSES = Set.of("08", "40", "53", "57", "58");

  /**
   * PostgreSQL: read-only standby, idle in a transaction too long, lock not available. H2: lock
   * time-out, I/O, out of memory, closed or broken.
   */
  private static final Set<String> TRANSIENT_STATES =
      Set.of(
          "25006", "25P03", "55P03", "HYT00", "90007", "90020", "90028", "90030", "90031", "90067",
          "90098", "90108", "90121");

  /** Data, constraints, the transaction's state, access, resources, limits, locks. */
  private static final Set<String> REFUSING_CLASSES =
      Set.of("22", "23", "25", "42", "53", "54", "55");

  private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02", "42S03", "42S04");
  private static final String LOCK_NOT_AVAILABLE = "55P03";
  private static final String CANCELLED = "57014";
  private static final String VIOLATION_CLASS = "23";

  /** The pool would keep a connection to an H2 that has died, since its errors do not say that. */
  static final SQLExceptionOverride EVICTION =
      new SQLExceptionOverride() {
        @java.lang.Override
        public Override adjudicate(SQLException failure) {
          return Faults.causes(failure).anyMatch(SqlFaults::isTransient) && !isTimeLimit(failure)
              ? Override.MUST_EVICT
              : Override.CONTINUE_EVICT;
        }
      };

  private SqlFaults() {}

  public static RuntimeException translate(Exception failure) {
    if (Faults.causes(failure).anyMatch(SqlFaults::isTransient)) {
      return new StoreUnavailableException("The store failed", failure);
    }
    return failure instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(failure);
  }

  /**
   * Whether a read met a change of tables, and so may run again. H2 walks every table's indexes as
   * a snapshot begins, with no guard against one being added.
   */
  static boolean isSchemaChange(Exception failure) {
    return Faults.causes(failure)
        .anyMatch(
            cause ->
                NO_SUCH_TABLE.contains(state(cause))
                    || (cause instanceof SQLException
                        && cause.getCause() instanceof ConcurrentModificationException));
  }

  static boolean isTimeLimit(Exception failure) {
    return Faults.causes(failure).anyMatch(cause -> CANCELLED.equals(state(cause)));
  }

  static boolean isLockTimeout(Exception failure) {
    return Faults.causes(failure).anyMatch(cause -> LOCK_NOT_AVAILABLE.equals(state(cause)));
  }

  /**
   * Whether the database refused a statement, so that its transaction is known not to have
   * committed.
   */
  static boolean isRefusal(Exception failure) {
    return Faults.causes(failure)
        .map(SqlFaults::state)
        .anyMatch(state -> REFUSING_CLASSES.stream().anyMatch(state::startsWith));
  }

  /** Whether a constraint refused a write. */
  static boolean isViolation(Exception failure) {
    return Faults.causes(failure).anyMatch(cause -> state(cause).startsWith(VIOLATION_CLASS));
  }

  private static boolean isTransient(Throwable cause) {
    String state = state(cause);
    return cause instanceof SQLTransientConnectionException
        || EmbeddedH2.INSTANCE.isStorageFailure(cause)
        || TRANSIENT_STATES.contains(state)
        || (state.length() == 5 && TRANSIENT_CLASSES.contains(state.substring(0, 2)));
  }

  private static String state(Throwable cause) {
    return cause instanceof SQLException sql ? requireNonNullElse(sql.getSQLState(), "") : "";
  }
}
