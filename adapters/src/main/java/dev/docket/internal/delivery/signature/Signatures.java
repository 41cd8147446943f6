package dev.docket.internal.delivery.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.port.Target;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What the schemes share. */
final class Signatures {
  /** The default of the senders' own libraries. */
  private static final long TOLERANCE_SECONDS = 300;

  private Signatures() {}

  /** The target's {@code secret}, and its {@code previousSecret} while one replaces the other. */
  static Stream<String> secrets(Target target) {
    return Stream.of("secret", "previousSecret").flatMap(setting -> target.get(setting).stream());
  }

  /** For a scheme whose secrets hold no space, so that one setting can list several. */
  static Stream<String> spacedSecrets(Target target) {
    return secrets(target).flatMap(setting -> Stream.of(setting.split("\\s+", -1)));
  }

  /** Whether the seconds since the epoch are near the present, on either side. */
  static boolean isFresh(String timestamp, Instant now) {
    return timestamp.matches("[0-9]{1,18}")
        && Math.abs(now.getEpochSecond() - Long.parseLong(timestamp)) <= TOLERANCE_SECONDS;
  }

  /** The time that it takes does not depend on where a wrong signature differs. */
  static boolean anyMatch(List<String> expected, List<String> sent) {
    return expected.stream()
        .anyMatch(
            own ->
                sent.stream()
                    .anyMatch(
                        theirs ->
                            MessageDigest.isEqual(own.getBytes(UTF_8), theirs.getBytes(UTF_8))));
  }
}
