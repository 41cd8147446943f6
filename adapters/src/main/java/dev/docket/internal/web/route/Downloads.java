package dev.docket.internal.web.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.support.MediaTypes;
import dev.docket.internal.support.SafeFileName;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/**
 * Serves bytes that a user supplied, with a type that a user chose, so that a browser only saves
 * them.
 */
final class Downloads {
  private Downloads() {}

  static void send(
      HttpServletResponse response, String name, String mediaType, long bytes, InputStream content)
      throws IOException {
    String essence = MediaTypes.essence(mediaType);
    response.setContentType(
        essence.matches("[\\w.+-]+/[\\w.+-]+")
            ? essence
            : MediaType.APPLICATION_OCTET_STREAM_VALUE);
    response.setHeader(
        HttpHeaders.CONTENT_DISPOSITION,
        ContentDisposition.attachment().filename(SafeFileName.of(name), UTF_8).build().toString());
    response.setHeader(
        "Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox");
    response.setContentLengthLong(bytes);
    content.transferTo(response.getOutputStream());
  }
}
