package dev.docket.internal.token;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.DefaultJOSEProcessor;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import dev.docket.internal.json.Json;
import java.text.ParseException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Checks a token's signature. The key selector fixes the algorithms; a token cannot choose. */
final class SignatureVerifier {
  private static final int MAX_TOKEN_CHARACTERS = 16_384;

  private final DefaultJOSEProcessor<SecurityContext> processor = new DefaultJOSEProcessor<>();

  SignatureVerifier(JWSKeySelector<SecurityContext> keys) {
    processor.setJWSKeySelector(keys);
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT,
            new JOSEObjectType("at+jwt"),
            new JOSEObjectType("application/at+jwt"),
            null));
  }

  /** The claims that were signed. */
  JsonNode claims(String token) {
    if (token.length() > MAX_TOKEN_CHARACTERS) {
      throw ClaimsReader.refusal("is longer than " + MAX_TOKEN_CHARACTERS + " characters");
    }
    JWSObject signed = parse(token);
    try {
      return Json.MAPPER.readTree(processor.process(signed, null).toBytes());
    } catch (BadJOSEException | JOSEException | JacksonException forged) {
      throw ClaimsReader.refusal("is not signed with a key that this server trusts");
    }
  }

  private static JWSObject parse(String token) {
    try {
      return JWSObject.parse(token);
    } catch (ParseException | RuntimeException malformed) {
      throw ClaimsReader.refusal("is not a signed JWT");
    }
  }
}
