package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.internal.delivery.signature.Hmac;
import dev.docket.internal.json.Sha256;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Clock;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** S3's PutObject, signed with Signature Version 4. One request does not warrant an SDK. */
record S3Client(Clock clock) {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  static Optional<String> obstacle(Target target) {
    return target
        .missing("accessKey", "secretKey")
        .or(() -> HttpSender.checkAddress(target, "url"))
        .or(
            () ->
                target.require("url").matches("[^/]+//[^/?#]+(/[A-Za-z0-9_.~-]+)*/?")
                    ? Optional.empty()
                    : Optional.of(
                        target.key("url")
                            + " must be a bucket's URL, with at most a plain prefix after it."));
  }

  /** The key's segments need no encoding in a URL. */
  Outcome put(
      Delivery delivery, List<String> key, String mediaType, byte[] content, JsonNode result)
      throws InterruptedException {
    Target target = delivery.target();
    URI address =
        URI.create(target.require("url").replaceFirst("/$", "") + "/" + String.join("/", key));
    Map<String, String> headers = new TreeMap<>();
    headers.put("content-type", mediaType);
    headers.put("x-amz-content-sha256", Sha256.hex(content));
    headers.put("x-amz-date", STAMP.format(clock.instant()));
    var request =
        HttpRequest.newBuilder(address).PUT(HttpRequest.BodyPublishers.ofByteArray(content));
    headers.forEach(request::header);
    headers.put("host", host(address));
    request.header("Authorization", authorization(target, address.getRawPath(), headers));
    return HttpSender.send(request, delivery, clock, reply -> new Outcome.Delivered(result));
  }

  /** The {@code Host} header as the HTTP client will send it. */
  private static String host(URI address) {
    int usual = address.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    return address.getPort() < 0 || address.getPort() == usual
        ? address.getHost()
        : address.getHost() + ":" + address.getPort();
  }

  private static String authorization(
      Target target, String path, Map<String, String> sortedHeaders) {
    String stamp = requireNonNull(sortedHeaders.get("x-amz-date"));
    String day = stamp.substring(0, stamp.indexOf('T'));
    var scope = List.of(day, target.get("region").orElse("us-east-1"), "s3", "aws4_request");
    String names = String.join(";", sortedHeaders.keySet());
    String headers =
        sortedHeaders.entrySet().stream()
            .map(header -> header.getKey() + ":" + header.getValue() + "\n")
            .collect(Collectors.joining());
    String contentHash = sortedHeaders.get("x-amz-content-sha256");
    String canonical = String.join("\n", "PUT", path, "", headers, names, contentHash);
    byte[] key = ("AWS4" + target.require("secretKey")).getBytes(UTF_8);
    for (String part : scope) {
      key = Hmac.of(key, part);
    }
    String credentialScope = String.join("/", scope);
    String requestHash = Sha256.hex(canonical.getBytes(UTF_8));
    String signed = String.join("\n", "AWS4-HMAC-SHA256", stamp, credentialScope, requestHash);
    String signature = HexFormat.of().formatHex(Hmac.of(key, signed));
    return "AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s"
        .formatted(target.require("accessKey"), credentialScope, names, signature);
  }
}
