package dev.docket.internal.web.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.error.ErrorCode;
import dev.docket.error.StartupException;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.token.OidcIdentityProvider;
import dev.docket.internal.web.http.Anonymous;
import dev.docket.spring.DocketProperties;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Serves the console's static files and its sign-in settings. These routes read no data. */
@RestController
final class ConsoleRoutes {
  private static final Pattern FILE =
      Pattern.compile("/[a-z-]+(?:/[a-z-]+)?\\.(html|js|json|css|svg)");
  private static final Map<String, String> MEDIA_TYPES =
      Map.of(
          "html", "text/html;charset=UTF-8",
          "js", "text/javascript;charset=UTF-8",
          "json", "application/json",
          "css", "text/css;charset=UTF-8",
          "svg", "image/svg+xml");

  private static final String FOLDER = "/dev/docket/internal/web/console";
  private static final String WEBJARS = "/META-INF/resources/webjars/";
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "/lib/uplot.js", WEBJARS + "uplot/1.6.30/dist/uPlot.esm.js",
          "/lib/uplot.css", WEBJARS + "uplot/1.6.30/dist/uPlot.min.css",
          "/lib/papaparse.js", WEBJARS + "papaparse/5.5.3/papaparse.min.js");

  /** With no Trusted Types policy allowed, the browser refuses to parse any string as markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none';"
          + " form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script';"
          + " trusted-types 'none'; frame-src blob:; connect-src 'self'";

  private final SignIn signIn;
  private final String policy;
  private final ConsoleTranslations translations;

  /**
   * The ways to sign in, beside a pasted token.
   *
   * @param application whether the embedding application's own sign-in serves
   */
  record SignIn(@Nullable Oidc oidc, boolean application) {}

  /**
   * What the authorization code flow needs. None of it is secret.
   *
   * @param target the parameters that tell the issuer which API the token is for
   */
  record Oidc(
      OidcIdentityProvider.Endpoints endpoints,
      String clientId,
      String scope,
      Map<String, String> target) {}

  ConsoleRoutes(DocketProperties properties, IdentityProvider identity) {
    Oidc oidc = oidc(properties, identity);
    signIn = new SignIn(oidc, properties.http().springSecurity());
    translations = new ConsoleTranslations(properties.console().translations());
    policy = oidc == null ? POLICY : POLICY + " " + oidc.endpoints().token().resolve("/");
  }

  private static @Nullable Oidc oidc(DocketProperties properties, IdentityProvider identity) {
    String clientId = properties.console().clientId();
    if (clientId == null) {
      return null;
    }
    if (!(identity instanceof OidcIdentityProvider issuer)) {
      throw new StartupException("docket.console.client-id needs docket.jwt.issuer.");
    }
    DocketProperties.Console console = properties.console();
    return new Oidc(issuer.endpoints(), clientId, console.scope(), target(console, issuer));
  }

  private static Map<String, String> target(
      DocketProperties.Console console, OidcIdentityProvider issuer) {
    String resource = requireNonNullElse(console.resource(), "");
    String audience =
        requireNonNullElse(console.audience(), resource.isBlank() ? issuer.audience().get(0) : "");
    var target = new TreeMap<>(Map.of("audience", audience, "resource", resource));
    target.values().removeIf(String::isBlank);
    return target;
  }

  @Anonymous
  @GetMapping({"", "/", "/console"})
  ResponseEntity<Void> redirectToConsole(HttpServletRequest request) {
    URI console = URI.create(request.getContextPath() + request.getServletPath() + "/console/");
    return ResponseEntity.status(HttpStatus.FOUND).location(console).build();
  }

  @Anonymous
  @GetMapping("/console/sign-in.json")
  SignIn signIn() {
    return signIn;
  }

  @Anonymous
  @GetMapping("/console/messages.json")
  ConsoleTranslations.Translation messages(HttpServletRequest request) {
    return translations.choose(Collections.list(request.getLocales()));
  }

  @Anonymous
  @GetMapping("/console/{*path}")
  ResponseEntity<byte[]> file(@PathVariable String path, HttpServletResponse response)
      throws IOException {
    Matcher name = FILE.matcher(path.equals("/") ? "/index.html" : path);
    ClassPathResource file =
        name.matches()
            ? new ClassPathResource(
                LIBRARIES.getOrDefault(name.group(), FOLDER + name.group()), ConsoleRoutes.class)
            : null;
    if (file == null || !file.exists()) {
      throw ErrorCode.NOT_FOUND.refusal("The console has no such file.");
    }
    byte[] content = file.getContentAsByteArray();
    response.setHeader("Content-Security-Policy", policy);
    // Checked on each use, so that an upgrade never mixes old modules with new.
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
    return ResponseEntity.ok()
        .header(HttpHeaders.CONTENT_TYPE, requireNonNull(MEDIA_TYPES.get(name.group(1))))
        .eTag(Sha256.hex(content))
        .body(content);
  }
}
