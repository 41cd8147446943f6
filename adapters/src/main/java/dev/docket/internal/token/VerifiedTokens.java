package dev.docket.internal.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.identity.Caller;
import dev.docket.internal.json.Sha256;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/**
 * The callers of tokens that were verified a moment ago, since a signature can cost more than the
 * request that it comes with. It holds the tokens' digests, and never serves one that has expired.
 */
final class VerifiedTokens {
  private static final Duration LIFETIME = Duration.ofSeconds(10);

  /** Of the tokens together, whose length bounds their callers' size. */
  private static final int MAX_CHARACTERS = 2 << 20;

  private final Cache<ByteBuffer, Verified> byDigest =
      Caffeine.newBuilder()
          .maximumWeight(MAX_CHARACTERS)
          .<ByteBuffer, Verified>weigher((digest, verified) -> verified.characters())
          .expireAfterWrite(LIFETIME)
          .executor(Runnable::run)
          .build();

  private record Verified(Caller caller, int characters) {}

  Caller caller(String token, Function<String, Caller> verifier) {
    var digest = ByteBuffer.wrap(Sha256.of(token.getBytes(UTF_8)));
    Verified known = byDigest.getIfPresent(digest);
    if (known == null || !Instant.now().isBefore(known.caller().expiresAt())) {
      known = new Verified(verifier.apply(token), token.length());
      byDigest.put(digest, known);
    }
    return known.caller();
  }

  void forget() {
    byDigest.invalidateAll();
  }
}
