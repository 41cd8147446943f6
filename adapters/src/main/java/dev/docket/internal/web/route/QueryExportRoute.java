package dev.docket.internal.web.route;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.routing.TenantLogs;
import dev.docket.internal.support.TemporaryFiles;
import dev.docket.internal.support.TenantLimiter;
import dev.docket.internal.web.http.Body;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/**
 * Exports every page of a query from one snapshot, one page per line. The pages are written to a
 * private temporary file first, so a slow client holds no snapshot open, and the response has a
 * length by which the client can detect truncation.
 */
@RestController
final class QueryExportRoute {
  private static final String BUSY = "Too many exports are running. Try again.";
  private static final Duration SNAPSHOT_WAIT = Duration.ofSeconds(5);

  /** Each export holds one of the read connections that ordinary queries leave free. */
  private final TenantLimiter snapshots = new TenantLimiter(3, BUSY);

  private final TenantLimiter files = new TenantLimiter(16, BUSY);
  private final TenantLogs logs;

  QueryExportRoute(TenantLogs logs) {
    this.logs = logs;
  }

  @PostMapping("/query/export")
  void export(
      Actor actor, @Body JsonNode body, HttpServletRequest http, HttpServletResponse response)
      throws IOException {
    UrlParameters.allowOnly(http, "rows");
    long rows = rows(http.getParameter("rows"));
    var query = new RunQuery(actor, QueryRequest.read(body));
    Runnable release = files.acquire(actor.tenant(), 1, Duration.ZERO);
    try (FileChannel file = TemporaryFiles.open()) {
      response.setContentLengthLong(spool(file, query, rows));
      response.setContentType(MediaType.APPLICATION_NDJSON_VALUE);
      send(file, response);
    } finally {
      release.run();
    }
  }

  private static long rows(@Nullable String given) {
    if (given != null && !given.matches("[1-9][0-9]{0,17}")) {
      throw ErrorCode.REQUEST_INVALID.refusal("rows must be a whole number above 0.");
    }
    return given == null ? Long.MAX_VALUE : Long.parseLong(given);
  }

  private long spool(FileChannel file, RunQuery query, long rows) {
    Runnable release = snapshots.acquire(query.actor().tenant(), 1, SNAPSHOT_WAIT);
    try {
      return logs.call(
          query.actor().tenant(),
          log -> log.queries().readAll(query, pages -> write(pages.iterator(), rows, file)));
    } finally {
      release.run();
    }
  }

  /** Replaces what the file holds with pages up to that many rows, and returns its size. */
  private static long write(Iterator<QueryRecord> pages, long rows, FileChannel file) {
    try {
      OutputStream out = Channels.newOutputStream(file.truncate(0));
      for (long left = rows; left > 0 && pages.hasNext(); ) {
        QueryRecord page = pages.next();
        left -= page.rows().size();
        out.write(Json.bytes(page));
        out.write('\n');
      }
      return file.size();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void send(FileChannel file, HttpServletResponse response) {
    try {
      Channels.newInputStream(file.position(0)).transferTo(response.getOutputStream());
    } catch (IOException disconnected) {
      throw ErrorCode.REQUEST_INVALID.refusal("The client stopped reading the export.");
    }
  }
}
