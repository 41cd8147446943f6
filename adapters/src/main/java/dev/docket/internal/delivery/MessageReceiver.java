package dev.docket.internal.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.inbound.InboundMessage;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.inbound.ReceiveMessage.Answer;
import dev.docket.inbound.ReceiveMessage.Result;
import dev.docket.internal.action.decision.context.MessageScope;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.blueprint.model.InboundRoute;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.support.Faults;
import dev.docket.port.ResultFilter;
import dev.docket.port.WebhookVerifier;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Turns a verified message into an ordinary request from the system. The message's id is that
 * request's idempotency key, so the writer settles any race between deliveries, on any node.
 *
 * @param trusted takes requests from the system
 * @param committed says whether a key has a receipt in the log of a tenant
 */
public record MessageReceiver(
    ReadStore store,
    WebhookVerifierRegistry verifiers,
    Docket trusted,
    BiPredicate<String, ReceiptKey> committed,
    Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(MessageReceiver.class);
  private static final int MAX_ID_LENGTH = 256;

  /** A proxy may add these, and no program should be able to record them. */
  private static final Set<String> CREDENTIALS =
      Set.of("authorization", "proxy-authorization", "cookie");

  public CompletableFuture<Answer> receive(ReceiveMessage request) {
    InboundMessage message = request.message();
    if (message.body().length > InboundMessage.MAX_BYTES) {
      throw ErrorCode.TOO_LARGE.refusal(
          "The body is larger than " + InboundMessage.MAX_BYTES + " bytes.");
    }
    Program program = store.read(ReadSnapshot::program);
    InboundRoute route = program.blueprint().inbound().get(request.route());
    if (route == null) {
      throw ErrorCode.NOT_FOUND.refusal("There is no such route.");
    }
    WebhookVerifier.Verified verified = verifiers.verify(route, message);
    JsonNode body = body(route, verified.json());
    if (!NameRules.isValid(verified.messageId(), MAX_ID_LENGTH)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "The message's id " + NameRules.rule(MAX_ID_LENGTH) + ".");
    }
    Map<String, String> headers = new TreeMap<>(message.headers());
    headers.keySet().removeAll(CREDENTIALS);
    var scope = new MessageScope(program.blueprint(), route, body, headers, clock.instant());
    var lineage =
        new ActionRequest.Lineage(
            null, verified.messageId(), message.header(ActionRequest.Lineage.TRACEPARENT));
    return CompletableFuture.completedFuture(scope)
        .thenCompose(unused -> apply(program, route, lineage, scope))
        .exceptionally(failure -> unrecorded(route, verified.messageId(), failure));
  }

  private CompletableFuture<Answer> apply(
      Program program, InboundRoute route, ActionRequest.Lineage lineage, MessageScope scope) {
    String messageId = requireNonNull(lineage.causationId());
    if (!scope.applies()) {
      return CompletableFuture.completedFuture(Answer.of(Result.SKIPPED));
    }
    String tenant = scope.tenant();
    String module = Renames.moduleKey(program, route.module());
    List<String> keys =
        route.names().stream().map(name -> key(module + "." + name, messageId)).toList();
    if (keys.stream().skip(1).anyMatch(former -> wasCommitted(tenant, former))) {
      return CompletableFuture.completedFuture(Answer.of(Result.REPEATED));
    }
    try {
      ActionRequest request =
          ActionRequest.of(scope.command())
              .withKey(keys.get(0))
              .withSource(ReceiveMessage.SOURCE + route.token())
              .withLineage(lineage);
      return trusted
          .submit(new ExecuteActions(Actor.system(tenant), request))
          .thenApply(record -> answer(tenant, record));
    } catch (RefusedException noCommand) {
      // An earlier program may have been able to read the message.
      if (wasCommitted(tenant, keys.get(0))) {
        return CompletableFuture.completedFuture(Answer.of(Result.REPEATED));
      }
      throw noCommand;
    }
  }

  private static Answer answer(String tenant, ActionRecord record) {
    Result result = record.error() == null ? Result.COMMITTED : Result.REFUSED;
    return record.deduped()
        ? Answer.of(Result.REPEATED)
        : new Answer(result, tenant, record, record.error());
  }

  private boolean wasCommitted(String tenant, String key) {
    return committed.test(tenant, ActionReceipt.receiptKey(tenant, Roles.SYSTEM, key));
  }

  /**
   * Each route has its own keys, since senders' ids may clash and two routes may take one event.
   */
  private static String key(String route, String messageId) {
    String prefix = ReceiveMessage.SOURCE + route + ":";
    return prefix.length() + messageId.length() <= ReceiptKey.MAX_KEY_LENGTH
        ? prefix + messageId
        : prefix + Sha256.hex(messageId.getBytes(UTF_8));
  }

  private static JsonNode body(InboundRoute route, byte[] json) {
    JsonNode body =
        ResultFilter.of("body", route.paths())
            .parse(json)
            .orElseThrow(() -> ErrorCode.REQUEST_INVALID.refusal("The body is not JSON."));
    if (!ResultSanitizer.isWithinLimits(body)) {
      throw ErrorCode.REQUEST_INVALID.refusal("The body " + ResultSanitizer.PAST_LIMITS);
    }
    return body;
  }

  /** The answer when no record was made. Only the server's log can then say why. */
  private static Answer unrecorded(InboundRoute route, String messageId, Throwable failure) {
    Problem problem = Faults.problem(failure);
    if (problem.is(ErrorCode.IDEMPOTENCY_REUSE)) {
      return Answer.of(Result.REPEATED); // An earlier delivery made another command.
    }
    if (problem.status() >= 500) {
      throw new RefusedException(problem);
    }
    String errorId = UUID.randomUUID().toString();
    LOG.warn(
        "The message {} to {} gave no command. errorId={} {}",
        Json.text(messageId),
        route.token(),
        errorId,
        Json.text(problem.message()));
    return new Answer(Result.REFUSED, null, null, problem.withMetadata("errorId", errorId));
  }
}
