package dev.docket.internal.web.route;

import static dev.docket.action.ActionRequest.Lineage.TRACEPARENT;

import dev.docket.api.Docket;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.CancelBulkJob;
import dev.docket.bulk.GetBulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListBulkResults;
import dev.docket.bulk.ListSchedules;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.bulk.RunSchedule;
import dev.docket.bulk.StartBulkJob;
import dev.docket.identity.Actor;
import dev.docket.internal.projection.bulk.JobReader;
import dev.docket.internal.web.http.Body;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Jobs that send one action to many instances, and the schedules that start some of them. */
@RestController
record BulkRoutes(Docket docket) {

  private static final String DEFAULT_LIMIT = "" + JobReader.DEFAULT_LIMIT;

  @PostMapping("/jobs")
  @ResponseStatus(HttpStatus.ACCEPTED)
  BulkJob start(Actor actor, @Body JsonNode body, HttpServletRequest http) {
    UrlParameters.allowOnly(http);
    BulkRequest request = BulkRequest.read(body);
    String key = ActionRoutes.idempotencyKey(request.idempotencyKey(), http);
    return docket.call(
        new StartBulkJob(
            actor, key == null ? request : request.withKey(key), http.getHeader(TRACEPARENT)));
  }

  @PostMapping("/jobs/plan")
  PlanBulkJob.Page plan(
      Actor actor,
      @Body JsonNode body,
      @RequestParam(required = false) @Nullable String after,
      @RequestParam(defaultValue = DEFAULT_LIMIT) int limit,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http, "after", "limit");
    return docket.call(new PlanBulkJob(actor, BulkRequest.read(body), after, limit));
  }

  @GetMapping("/jobs")
  ListBulkJobs.Page list(
      Actor actor,
      @RequestParam(required = false) @Nullable String schedule,
      @RequestParam(required = false) @Nullable Long before,
      @RequestParam(defaultValue = DEFAULT_LIMIT) int limit,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http, "schedule", "before", "limit");
    return docket.call(new ListBulkJobs(actor, schedule, before, limit));
  }

  @GetMapping("/jobs/{jobId}")
  BulkJob get(Actor actor, @PathVariable String jobId) {
    return docket.call(new GetBulkJob(actor, jobId));
  }

  @GetMapping("/jobs/{jobId}/results")
  ListBulkResults.Page results(
      Actor actor,
      @PathVariable String jobId,
      @RequestParam(defaultValue = "false") boolean refusedOnly,
      @RequestParam(required = false) @Nullable Long after,
      @RequestParam(defaultValue = DEFAULT_LIMIT) int limit,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http, "refusedOnly", "after", "limit");
    return docket.call(new ListBulkResults(actor, jobId, refusedOnly, after, limit));
  }

  @PostMapping("/jobs/{jobId}/cancel")
  BulkJob cancel(Actor actor, @PathVariable String jobId) {
    return docket.call(new CancelBulkJob(actor, jobId));
  }

  @GetMapping("/schedules")
  ListSchedules.Answer schedules(Actor actor) {
    return docket.call(new ListSchedules(actor));
  }

  @PostMapping("/schedules/{schedule}/run")
  @ResponseStatus(HttpStatus.ACCEPTED)
  BulkJob run(Actor actor, @PathVariable String schedule, HttpServletRequest http) {
    UrlParameters.allowOnly(http);
    return docket.call(
        new RunSchedule(
            actor, schedule, ActionRoutes.idempotencyKey(null, http), http.getHeader(TRACEPARENT)));
  }
}
