package dev.docket.internal.action.execution;

import static dev.docket.internal.request.RequestMembers.invalid;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.GetOrigins;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.request.ContextClaims;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.support.MediaTypes;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request that has passed everything that can be checked without the program or the state. All of
 * that happens on the caller's thread, outside the writer.
 *
 * @param documents the evidence, by its digest
 * @param receiptKey where the receipt of its idempotency key is found, if the actor has it alone
 * @param fingerprint of the commands alone, and only if there is an idempotency key
 */
public record PreparedRequest(
    Actor actor,
    ActionRequest request,
    List<Submission.Command> commands,
    Map<String, byte[]> documents,
    Optional<ReceiptKey> receiptKey,
    String fingerprint,
    long arrivedNanos) {
  public static final int MAX_COMMANDS = 1_000;
  public static final int MAX_EVIDENCE_BYTES = 10 << 20;
  public static final int MAX_PAYLOAD_CHARACTERS = 2 << 20;

  private static final int MAX_PAYLOAD_DEPTH = 16;
  private static final int MAX_EVIDENCE_NAMES = 32;
  private static final int MAX_ACTION_LENGTH = 512;

  /**
   * Throws {@code REQUEST_INVALID}, {@code TOO_LARGE} or, for a context that is not the actor's,
   * {@code ACCESS_DENIED}.
   */
  public static PreparedRequest of(Actor actor, ActionRequest request) {
    long arrivedNanos = System.nanoTime();
    checkEnvelope(request);
    ContextClaims.check(Json.treeOrNull(request.context()), actor);
    Map<String, byte[]> documents = new HashMap<>();
    List<Submission.Command> commands = new ArrayList<>();
    long characters = 0;
    for (ActionCommand command : request.commands()) {
      String path = "commands[" + commands.size() + "]";
      checkName(path + ".action", command.action(), MAX_ACTION_LENGTH);
      checkName(path + ".id", command.id(), FieldValues.MAX_ID_LENGTH);
      ObjectNode payload = Json.tree(command.payload());
      characters += measure(path + ".payload", payload, MAX_PAYLOAD_DEPTH);
      commands.add(
          new Submission.Command(
              ActionAliases.normalise(command.action()),
              command.id(),
              command.ifVersion(),
              payload,
              evidence(path, command, documents)));
    }
    if (characters > MAX_PAYLOAD_CHARACTERS) {
      throw ErrorCode.TOO_LARGE.refusal(
          "A request's payloads may hold " + MAX_PAYLOAD_CHARACTERS + " characters in all.");
    }
    Optional<ReceiptKey> receiptKey =
        Optional.ofNullable(request.idempotencyKey())
            .filter(key -> !sharesKey(request))
            .map(key -> ActionReceipt.receiptKey(actor.tenant(), actor.id(), key));
    String fingerprint = request.idempotencyKey() == null ? "" : fingerprint(commands);
    return new PreparedRequest(
        actor, request, List.copyOf(commands), documents, receiptKey, fingerprint, arrivedNanos);
  }

  static String fingerprint(List<Submission.Command> commands) {
    return CanonicalJson.digest(Json.tree(commands));
  }

  /** The same request in another program's names. */
  PreparedRequest translate(Renames renames) {
    return new PreparedRequest(
        actor,
        request,
        commands.stream().map(command -> command.translate(renames)).toList(),
        documents,
        receiptKey,
        fingerprint,
        arrivedNanos);
  }

  /** What is decided, when the commands before {@code first} have been committed already. */
  public Submission submission(int first) {
    return new Submission(commands, request.atomicity(), first, request.budget().maxWrites());
  }

  /** Each payload is held twice, and each document both as bytes and in base64. */
  long heapBytes() {
    long bytes = 0;
    for (Submission.Command command : commands) {
      bytes += 2 * JsonWeight.heapBytes(command.payload());
    }
    for (byte[] document : documents.values()) {
      bytes += 7L * document.length / 3;
    }
    return bytes;
  }

  /** The receipt that ties the request's idempotency key, if it has one, to a record. */
  Optional<ActionReceipt> receipt(Program program, String recordId) {
    return Optional.ofNullable(request.idempotencyKey())
        .map(
            key ->
                new ActionReceipt(
                    sharedOwner(program).orElse(actor.id()), key, fingerprint, recordId));
  }

  /** Where the receipt of a key that the actor shares is found. */
  Optional<ReceiptKey> sharedReceiptKey(Program program) {
    return sharedOwner(program)
        .map(
            owner ->
                ActionReceipt.receiptKey(
                    actor.tenant(), owner, requireNonNull(request.idempotencyKey())));
  }

  /** An actor who may not take the action shares no key, and so learns nothing of one. */
  private Optional<String> sharedOwner(Program program) {
    return sharesKey(request)
        ? Optional.ofNullable(program.blueprint().actions().get(commands.get(0).action()))
            .filter(action -> actor.isAdmittedBy(action.roles()))
            .map(action -> ActionReceipt.sharedBy(program, action))
        : Optional.empty();
  }

  /** See {@link GetOrigins#ROW_KEY}. */
  private static boolean sharesKey(ActionRequest request) {
    return GetOrigins.LOAD.equals(request.source())
        && request.commands().size() == 1
        && requireNonNullElse(request.idempotencyKey(), "").startsWith(GetOrigins.ROW_KEY);
  }

  private static void checkEnvelope(ActionRequest request) {
    if (request.commands().isEmpty()) {
      throw invalid("commands", "must hold at least one command");
    }
    if (request.commands().size() > MAX_COMMANDS) {
      throw ErrorCode.TOO_LARGE.refusal("A request may hold " + MAX_COMMANDS + " commands.");
    }
    checkName("idempotencyKey", request.idempotencyKey(), ReceiptKey.MAX_KEY_LENGTH);
    checkName("source", request.source(), NameRules.MAX_LABEL_LENGTH);
    checkName(
        "lineage.correlationId", request.lineage().correlationId(), NameRules.MAX_LABEL_LENGTH);
    checkName("lineage.causationId", request.lineage().causationId(), NameRules.MAX_LABEL_LENGTH);
    if (request.resume() && request.idempotencyKey() == null) {
      throw invalid("resume", "needs the idempotencyKey of the request to go on with");
    }
    if (requireNonNullElse(request.budget().timeoutMs(), 1L) < 1) {
      throw invalid("budget.timeoutMs", "must be at least 1");
    }
    if (requireNonNullElse(request.budget().maxWrites(), 0L) < 0) {
      throw invalid("budget.maxWrites", "must not be negative");
    }
  }

  private static void checkName(String path, @Nullable String name, int maxLength) {
    if (name != null && !NameRules.isValid(name, maxLength)) {
      throw invalid(path, NameRules.rule(maxLength));
    }
  }

  /**
   * Roughly its length as JSON. It goes into the seed even if it is refused, so it must be JSON
   * that reads back the same.
   */
  private static long measure(String path, JsonNode value, int depthLeft) {
    if (depthLeft == 0) {
      throw invalid(path, "is nested more than " + MAX_PAYLOAD_DEPTH + " levels deep");
    }
    long characters = value.isValueNode() ? value.asString().length() + 1L : 2;
    for (String name : value.propertyNames()) {
      checkName(path + "'s member names", name, NameRules.MAX_LABEL_LENGTH);
      characters += name.length();
    }
    for (JsonNode inner : value) {
      characters += measure(path, inner, depthLeft - 1);
    }
    return characters;
  }

  private static Map<String, Submission.Document> evidence(
      String path, ActionCommand command, Map<String, byte[]> documents) {
    if (command.evidence().size() > MAX_EVIDENCE_NAMES) {
      throw ErrorCode.TOO_LARGE.refusal(
          "A command may carry " + MAX_EVIDENCE_NAMES + " pieces of evidence.");
    }
    Map<String, Submission.Document> evidence = new TreeMap<>();
    for (var named : command.evidence().entrySet()) {
      String name = named.getKey();
      ActionCommand.Attachment attachment = named.getValue();
      checkName(path + ".evidence's names", name, NameRules.MAX_LABEL_LENGTH);
      if (!MediaTypes.isValid(attachment.mediaType())) {
        throw invalid(path + ".evidence." + name + ".mediaType", MediaTypes.RULE);
      }
      byte[] content = decode(path + ".evidence." + name + ".base64", attachment.base64());
      String sha256 = Sha256.hex(content);
      documents.put(sha256, content);
      if (documents.values().stream().mapToLong(document -> document.length).sum()
          > MAX_EVIDENCE_BYTES) {
        throw ErrorCode.TOO_LARGE.refusal(
            "A request may carry " + MAX_EVIDENCE_BYTES + " bytes of evidence.");
      }
      evidence.put(name, new Submission.Document(attachment.mediaType(), sha256, content.length));
    }
    return evidence;
  }

  /** Line breaks are passed over, since the base64 command writes them. */
  private static byte[] decode(String path, String base64) {
    try {
      return Base64.getDecoder().decode(base64.replace("\n", "").replace("\r", ""));
    } catch (IllegalArgumentException malformed) {
      throw invalid(path, "is not base64");
    }
  }
}
