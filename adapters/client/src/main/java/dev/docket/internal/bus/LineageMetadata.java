package dev.docket.internal.bus;

import static java.util.Objects.requireNonNullElse;

import dev.docket.action.ActionRequest.Lineage;
import dev.docket.internal.request.NameRules;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.axonframework.messaging.correlation.MessageOriginProvider;
import org.jspecify.annotations.Nullable;

/**
 * A lineage as Axon's metadata. Axon's names differ from Docket's: its {@code traceId} is the
 * conversation, and its {@code correlationId} is the cause.
 */
public final class LineageMetadata {
  private static final String CONVERSATION = MessageOriginProvider.getDefaultTraceKey();
  private static final String CAUSE = MessageOriginProvider.getDefaultCorrelationKey();

  /** A domain event's id: its record's id, its journal's sequence, and its number. */
  private static final Pattern EVENT_ID = Pattern.compile("([0-9a-f-]{36})/[0-9]+/[0-9]+");

  private LineageMetadata() {}

  static Map<String, String> write(Lineage lineage) {
    Map<String, String> metadata = new HashMap<>();
    metadata.put(CONVERSATION, lineage.correlationId());
    metadata.put(CAUSE, lineage.causationId());
    metadata.put(Lineage.TRACEPARENT, lineage.traceparent());
    metadata.values().removeIf(Objects::isNull);
    return metadata;
  }

  /** A cause that is one of Docket's events becomes its record, so that causal chains join up. */
  public static Lineage read(Map<String, ?> metadata) {
    String cause = id(metadata.get(CAUSE));
    Matcher event = EVENT_ID.matcher(requireNonNullElse(cause, ""));
    return new Lineage(
        id(metadata.get(CONVERSATION)),
        event.matches() ? event.group(1) : cause,
        id(metadata.get(Lineage.TRACEPARENT)));
  }

  /** The sender did not write its metadata for Docket, so an unfit value refuses nothing. */
  private static @Nullable String id(@Nullable Object value) {
    return (value instanceof String || value instanceof UUID)
            && NameRules.isValid(value.toString(), NameRules.MAX_LABEL_LENGTH)
        ? value.toString()
        : null;
  }
}
