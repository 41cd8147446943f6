package dev.docket.writer;

/**
 * An aggregate that can state itself as one {@code @StoredAs} value, which it also handles as an
 * event.
 */
public interface Snapshotted {
  Object snapshot();
}
