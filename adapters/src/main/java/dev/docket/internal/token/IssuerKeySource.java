package dev.docket.internal.token;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.ResourceRetriever;
import dev.docket.error.ErrorCode;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An issuer's published keys, cached. An unknown key has them fetched again, but only twice in 30
 * seconds, since anyone can send a token that names one.
 */
final class IssuerKeySource implements JWKSource<SecurityContext> {
  private static final Logger LOG = LoggerFactory.getLogger(IssuerKeySource.class);

  /** How long known keys go on serving while the issuer is down. */
  private static final Duration OUTAGE = Duration.ofHours(1);

  private final JWKSource<SecurityContext> keys;
  private volatile boolean issuerIsDown;

  IssuerKeySource(URL address, ResourceRetriever retriever) {
    keys =
        JWKSourceBuilder.create(address, retriever)
            .refreshAheadCache(false)
            .outageTolerant(OUTAGE.toMillis())
            .build();
  }

  @Override
  public List<JWK> get(JWKSelector selector, @Nullable SecurityContext context) {
    try {
      List<JWK> found = keys.get(selector, context);
      issuerIsDown = false;
      return found;
    } catch (RateLimitReachedException rateLimited) {
      if (!issuerIsDown) {
        return List.of();
      }
    } catch (KeySourceException failure) {
      LOG.warn("The issuer's keys cannot be fetched: {}", failure.getMessage());
      issuerIsDown = true;
    }
    throw ErrorCode.ADAPTER_UNAVAILABLE.refusal("The token's issuer cannot be reached.");
  }
}
