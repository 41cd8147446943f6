package dev.docket.internal.delivery.subscription;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.subscription.LogToken;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import org.axonframework.eventhandling.DomainEventMessage;

/**
 * Turns entries into messages. One entry may yield many, so a token's index holds the entry's
 * position in its high bits and the message's number in its low bits. A processor can therefore
 * resume in the middle of an entry.
 *
 * @param types of the entries that it needs; empty for all
 * @param indexBits how many bits hold a message's number
 */
record MessageReader(Set<String> types, int indexBits, EntryReader entries) {
  /**
   * Creates a message from its token's index. It runs only when the message is next, so an event
   * that cannot be deserialized does not block earlier ones.
   */
  interface MessageFactory extends LongFunction<DomainEventMessage<?>> {}

  /** Finds the messages of one entry in a page. The log holds the entry's stream. */
  interface EntryReader {
    List<MessageFactory> read(List<LogEntry> page, int index, LogReader log);
  }

  boolean wants(LogEntry entry) {
    return types.isEmpty() || types.contains(entry.type());
  }

  LogToken token(LogEntry entry, long number) {
    return LogEventSource.token(entry, indexBits, number);
  }

  LogToken tokenAfter(LogEntry entry) {
    return token(entry, lastNumber());
  }

  LogToken origin() {
    return new LogToken(lastNumber(), LogMark.ORIGIN.link(), 0);
  }

  long position(LogToken token) {
    return token.getGlobalIndex() >> indexBits;
  }

  private long lastNumber() {
    return (1L << indexBits) - 1;
  }
}
