package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.web.http.Body;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.ListErasures;
import dev.docket.maintenance.RaiseFormat;
import dev.docket.maintenance.StartMove;
import dev.docket.maintenance.StartRebuild;
import dev.docket.maintenance.StartRemoval;
import dev.docket.maintenance.StartVerification;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * An administrator's routes: verify, checkpoint, rebuild, removal, export and the list of erasures.
 */
@RestController
record MaintenanceRoutes(Docket docket, LogExporter exporter) {
  private static final String VERIFY_MEMBERS = "a checkpoint and its publicKey";

  record VerifyBody(@Nullable Checkpoint checkpoint, @Nullable String publicKey) {}

  record RebuildBody(List<String> projections) {}

  record RemovalBody(String tenant) {}

  record MoveBody(String tenant, String to) {}

  @PostMapping("/admin/verify")
  Verification verify(Actor actor, @Body ObjectNode body) {
    VerifyBody given = read(actor, body, VerifyBody.class, VERIFY_MEMBERS);
    return docket.call(new VerifyLog(actor, given.checkpoint(), given.publicKey()));
  }

  @PostMapping("/admin/checkpoint")
  Checkpoint checkpoint(Actor actor) {
    return docket.call(new TakeCheckpoint(actor));
  }

  @PostMapping("/admin/upgrade")
  RaiseFormat.Result upgrade(Actor actor) {
    return docket.call(new RaiseFormat(actor));
  }

  @GetMapping("/admin/erasures")
  ListErasures.Answer erasures(Actor actor) {
    return docket.call(new ListErasures(actor));
  }

  @PostMapping("/admin/jobs/verify")
  @ResponseStatus(HttpStatus.ACCEPTED)
  Job startVerification(Actor actor, @Body ObjectNode body) {
    VerifyBody given = read(actor, body, VerifyBody.class, VERIFY_MEMBERS);
    return docket.call(new StartVerification(actor, given.checkpoint(), given.publicKey()));
  }

  @PostMapping("/admin/jobs/rebuild")
  @ResponseStatus(HttpStatus.ACCEPTED)
  Job startRebuild(Actor actor, @Body ObjectNode body) {
    RebuildBody given = read(actor, body, RebuildBody.class, "projections, a list of names");
    return docket.call(new StartRebuild(actor, given.projections()));
  }

  @PostMapping("/admin/jobs/remove")
  @ResponseStatus(HttpStatus.ACCEPTED)
  Job startRemoval(Actor actor, @Body ObjectNode body) {
    return docket.call(
        new StartRemoval(actor, read(actor, body, RemovalBody.class, "tenant, a name").tenant()));
  }

  @PostMapping("/admin/jobs/move")
  @ResponseStatus(HttpStatus.ACCEPTED)
  Job startMove(Actor actor, @Body ObjectNode body) {
    MoveBody given = read(actor, body, MoveBody.class, "tenant, and to, the name of a log");
    return docket.call(new StartMove(actor, given.tenant(), given.to()));
  }

  @GetMapping("/admin/jobs/{jobId}")
  Job job(Actor actor, @PathVariable String jobId) {
    return docket.call(new GetJob(actor, jobId));
  }

  /** If it fails once it has begun, the export lacks its end line, which every reader refuses. */
  @GetMapping("/admin/export")
  void export(Actor actor, HttpServletResponse response) throws IOException {
    write(actor, null, response);
  }

  /** It has a path of its own, since a server that ignored a parameter would send every tenant. */
  @GetMapping("/admin/export/tenant")
  void exportTenant(Actor actor, @RequestParam String name, HttpServletResponse response)
      throws IOException {
    write(actor, name, response);
  }

  private void write(Actor actor, @Nullable String tenant, HttpServletResponse response)
      throws IOException {
    response.setContentType(MediaType.APPLICATION_NDJSON_VALUE);
    try {
      exporter.export(actor, tenant, response.getOutputStream());
    } catch (UncheckedIOException disconnected) {
      throw ErrorCode.REQUEST_INVALID.refusal("The client stopped reading the export.");
    }
  }

  private static <T> T read(Actor actor, ObjectNode body, Class<T> type, String members) {
    actor.require(Roles.ADMIN);
    try {
      return Json.MAPPER
          .readerFor(type)
          .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .readValue(body);
    } catch (JacksonException malformed) {
      throw ErrorCode.REQUEST_INVALID.refusal("The body may hold only " + members + ".");
    }
  }
}
