package dev.docket.internal.web.route;

import dev.docket.action.Status;
import dev.docket.api.Docket;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetSubject;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.audit.SearchRecords;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.request.AuditPaging;
import dev.docket.internal.web.http.Body;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** Lets auditors search, trace and replay their tenant's records. */
@RestController
record AuditRoutes(Docket docket) {

  @PostMapping("/audit/replay")
  ReplayReport replay(Actor actor, @Body(maxBytes = Body.LARGE_BYTES) ObjectNode body) {
    return docket.call(ReplayRecords.read(actor, body));
  }

  @GetMapping("/audit/records")
  SearchRecords.Page search(Actor actor, HttpServletRequest http) {
    UrlParameters.allowOnly(
        http,
        "actor",
        "action",
        "entity",
        "id",
        "status",
        "correlationId",
        "causationId",
        "from",
        "to",
        "after",
        "limit");
    var filter =
        new RecordFilter(
            text(http, "actor"),
            text(http, "action"),
            text(http, "entity"),
            text(http, "id"),
            status(text(http, "status")),
            text(http, "correlationId"),
            text(http, "causationId"),
            time(http, "from"),
            time(http, "to"));
    return docket.call(new SearchRecords(actor, filter, text(http, "after"), limit(http)));
  }

  @GetMapping("/audit/records/{recordId}/chain")
  GetCausalChain.Chain chain(Actor actor, @PathVariable String recordId) {
    return docket.call(new GetCausalChain(actor, recordId));
  }

  @GetMapping("/audit/instances/{entity}/{id}")
  GetInstanceHistory.Page history(
      Actor actor, @PathVariable String entity, @PathVariable String id, HttpServletRequest http) {
    UrlParameters.allowOnly(http, "after", "limit");
    return docket.call(new GetInstanceHistory(actor, entity, id, text(http, "after"), limit(http)));
  }

  @GetMapping("/audit/subjects/{entity}/{id}")
  GetSubject.Report subject(
      Actor actor, @PathVariable String entity, @PathVariable String id, HttpServletRequest http) {
    UrlParameters.allowOnly(http, "after", "limit");
    return docket.call(new GetSubject(actor, entity, id, text(http, "after"), limit(http)));
  }

  /** A form sends a field that was left empty, which means the same as none. */
  private static @Nullable String text(HttpServletRequest http, String name) {
    String value = http.getParameter(name);
    return value == null || value.isEmpty() ? null : value;
  }

  /** A value that is not a number becomes 0, which the request then refuses as out of range. */
  private static int limit(HttpServletRequest http) {
    String limit = text(http, "limit");
    return limit == null
        ? AuditPaging.DEFAULT_LIMIT
        : limit.matches("[0-9]{1,9}") ? Integer.parseInt(limit) : 0;
  }

  private static @Nullable Status status(@Nullable String word) {
    try {
      return word == null ? null : Status.valueOf(word.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException unknown) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "status must be committed, partial, denied or failed.");
    }
  }

  private static @Nullable Instant time(HttpServletRequest http, String name) {
    String text = text(http, name);
    try {
      return text == null ? null : OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException malformed) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          name
              + " must be a time such as 2026-03-01T09:00:00Z. In a URL, an offset's + is written %2B.");
    }
  }
}
