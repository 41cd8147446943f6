package dev.docket.internal.delivery.adapter;

import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import jakarta.mail.Address;
import jakarta.mail.internet.InternetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * A message's recipients, and the outcome for each. A recipient is identified by its first path in
 * the payload, such as {@code cc[1]}, since operators see outcomes but may not see addresses.
 */
final class EmailRecipients {
  static final int MAX = 50;
  private static final List<String> KEYS = List.of("to", "cc", "bcc");

  private final Map<Address, String> paths = new LinkedHashMap<>();
  private final Map<String, Refusal> refusals = new LinkedHashMap<>();
  private final List<String> completed;

  /** Why a recipient does not have the message. */
  record Refusal(String code, boolean passing) {}

  EmailRecipients(Delivery delivery) {
    completed = new ArrayList<>(delivery.completed());
    for (String key : KEYS) {
      List<Optional<InternetAddress>> listed = listed(delivery, key);
      for (int index = 0; index < listed.size(); index++) {
        String path = key + "[" + index + "]";
        listed
            .get(index)
            .ifPresentOrElse(
                address -> paths.putIfAbsent(address, path),
                () -> refusals.put(path, new Refusal("PAYLOAD_INVALID", false)));
      }
    }
  }

  static boolean areWithinLimits(Delivery delivery) {
    int count = KEYS.stream().mapToInt(key -> entries(delivery, key).size()).sum();
    return count >= 1 && count <= MAX;
  }

  /** The addresses under a key of the payload. An entry that is not a mailbox is empty. */
  static List<Optional<InternetAddress>> listed(Delivery delivery, String key) {
    return entries(delivery, key).stream()
        .map(one -> MailboxParser.parse(one.stringValue("")))
        .toList();
  }

  private static Collection<JsonNode> entries(Delivery delivery, String key) {
    JsonNode given = delivery.payload().path(key);
    if (given.isMissingNode() || given.isNull()) {
      return List.of();
    }
    return given.isArray() ? given.values() : List.of(given);
  }

  /** Each address that has neither the message nor a refusal, once. */
  Address[] pending() {
    return paths.entrySet().stream()
        .filter(
            entry ->
                !completed.contains(entry.getValue()) && !refusals.containsKey(entry.getValue()))
        .map(Map.Entry::getKey)
        .toArray(Address[]::new);
  }

  void accept(Address... addresses) {
    for (Address address : addresses) {
      Optional.ofNullable(paths.get(address)).ifPresent(completed::add);
    }
  }

  void refuse(Refusal refusal, Address... addresses) {
    for (Address address : addresses) {
      Optional.ofNullable(paths.get(address)).ifPresent(path -> refusals.put(path, refusal));
    }
  }

  /** Empty if every recipient has the message. The failure is temporary if any refusal is. */
  Optional<Outcome> failure() {
    return refusals.values().stream()
        .filter(Refusal::passing)
        .findFirst()
        .or(() -> refusals.values().stream().findFirst())
        .map(
            decisive -> {
              var failure = new Outcome.Failure(decisive.code(), summary());
              return decisive.passing()
                  ? new Outcome.Passing(failure, Duration.ZERO, completed)
                  : new Outcome.Permanent(failure, completed);
            });
  }

  private String summary() {
    Map<String, String> pathsByCode = new LinkedHashMap<>();
    refusals.forEach(
        (path, refusal) ->
            pathsByCode.merge(refusal.code(), path, (some, more) -> some + ", " + more));
    return "Sent to %d of %d recipients, but not to %s."
        .formatted(
            completed.size(),
            completed.size() + refusals.size(),
            pathsByCode.entrySet().stream()
                .map(group -> group.getValue() + " (" + group.getKey() + ")")
                .collect(Collectors.joining(" or ")));
  }
}
