package dev.docket.internal.web.route;

import static java.util.Objects.requireNonNullElse;

import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.file.FetchFile;
import dev.docket.file.FileContent;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.internal.routing.TenantLogs;
import dev.docket.internal.support.MediaTypes;
import dev.docket.internal.web.http.DocketHeaders;
import dev.docket.query.AsOf;
import dev.docket.typed.FileInfo;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Uploads a file, and downloads the one in a row's field. Both stream. */
@RestController
record FileRoutes(Docket docket, TenantLogs logs) {
  @PostMapping("/files")
  UploadFile.Upload upload(Actor actor, HttpServletRequest http) throws IOException {
    UrlParameters.allowOnly(http, "name");
    String name = http.getParameter("name");
    if (name == null) {
      throw ErrorCode.REQUEST_INVALID.refusal("Give the file's name, as in /files?name=scan.pdf.");
    }
    logs.call(actor.tenant(), log -> log.files().checkLength(actor, http.getContentLengthLong()));
    return docket.call(
        new UploadFile(
            actor,
            name,
            mediaType(http, name),
            http.getInputStream(),
            DocketHeaders.text(http, ActionRoutes.IDEMPOTENCY_KEY)));
  }

  @GetMapping("/files/{entity}/{projection}/{id}/{field}")
  void download(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String projection,
      @PathVariable String id,
      @PathVariable String field,
      HttpServletRequest http,
      HttpServletResponse response)
      throws IOException {
    FileContent file = docket.call(new FetchFile(actor, entity, projection, id, field, asOf(http)));
    try (InputStream content = file.open()) {
      Downloads.send(response, file.name(), file.mediaType(), file.bytes(), content);
    }
  }

  @GetMapping("/files/{entity}/{projection}/{id}/{field}/info")
  FileInfo info(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String projection,
      @PathVariable String id,
      @PathVariable String field,
      HttpServletRequest http) {
    FileContent file = docket.call(new FetchFile(actor, entity, projection, id, field, asOf(http)));
    return new FileInfo(file.name(), file.mediaType(), file.bytes(), file.sha256());
  }

  /** Curl labels any body as a form, so that says as little as no label, and the name decides. */
  private static String mediaType(HttpServletRequest http, String name) {
    String given = requireNonNullElse(http.getHeader(HttpHeaders.CONTENT_TYPE), "").strip();
    return switch (MediaTypes.essence(given)) {
      case "", MediaType.APPLICATION_FORM_URLENCODED_VALUE ->
          MediaTypeFactory.getMediaType(name).orElse(MediaType.APPLICATION_OCTET_STREAM).toString();
      case MediaType.MULTIPART_FORM_DATA_VALUE ->
          throw ErrorCode.REQUEST_INVALID.refusal("Send the file's bytes as the body, not a form.");
      default -> given;
    };
  }

  private static @Nullable AsOf asOf(HttpServletRequest http) {
    UrlParameters.allowOnly(http, "asOf");
    String given = http.getParameter("asOf");
    if (given == null) {
      return null;
    }
    try {
      return given.matches("[0-9]{1,18}")
          ? new AsOf.Position(Long.parseLong(given))
          : new AsOf.Time(Instant.parse(given));
    } catch (DateTimeParseException neither) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "asOf must be a position, or a timestamp such as 2026-03-01T09:30:00Z.");
    }
  }
}
