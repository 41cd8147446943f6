package dev.docket.internal.store.file;

import static java.util.Objects.requireNonNullElse;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.file.FetchFile;
import dev.docket.file.FileContent;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.Uploads;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.effect.EffectEnvelope;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.store.EvidenceTable;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.MediaTypes;
import dev.docket.internal.support.TenantLimiter;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.port.DeliveryFiles;
import dev.docket.port.EvidenceStore;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Takes uploads and serves files, on the caller's thread. The writer only keeps the uploads' rows.
 */
public final class FileService {
  static final Duration LIFETIME = Duration.ofHours(24);

  private static final Duration SLOT_WAIT = Duration.ofSeconds(10);

  private final ReadStore store;
  private final UploadWriter writer;
  private final EvidenceStore evidence;
  private final Clock clock;
  private final TenantLimiter slots;
  private final Routing routing;

  /** Runs work on the service of the log that holds a tenant. It may run again on another. */
  public interface Routing {
    UploadFile.Upload call(String tenant, Function<FileService, UploadFile.Upload> work);
  }

  /** {@code slots} bounds the uploads under way, and so the room that temporary files take. */
  public FileService(
      ReadStore store,
      UploadWriter writer,
      EvidenceStore evidence,
      TenantLimiter slots,
      Routing routing,
      Clock clock) {
    this.routing = routing;
    this.store = store;
    this.writer = writer;
    this.evidence = evidence;
    this.slots = slots;
    this.clock = clock;
  }

  public UploadFile.Upload upload(UploadFile request) {
    return upload(Uploads.Owner.of(request.actor(), null), request, maxBytes(request.actor()));
  }

  /** Refuses at once an upload whose announced length is too great. Returns the limit. */
  public long checkLength(Actor actor, long bytes) {
    long maxBytes = maxBytes(actor);
    if (bytes > maxBytes) {
      throw tooLarge(maxBytes);
    }
    return maxBytes;
  }

  /** The file in a row, which the query has found that the actor may see. */
  public FileContent fetch(FetchFile request, Function<RunQuery, QueryRecord> queries) {
    QueryRequest query =
        QueryRequest.of(request.entity(), request.projection())
            .where(Filter.test("id", Operator.EQ, request.id()));
    return queries
        .apply(
            new RunQuery(
                request.actor(), request.asOf() == null ? query : query.at(request.asOf())))
        .rows()
        .stream()
        .map(row -> Json.tree(row).path(request.field()))
        .filter(JsonNode::isObject)
        .findFirst()
        .map(value -> new StoredFile(evidence, request.actor().tenant(), FileValue.read(value)))
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.refusal(
                    "The projection has no row with this id and a file in this field."));
  }

  public DeliveryFiles forEffect(EffectEnvelope effect) {
    return new DeliveryFiles() {
      @Override
      public Optional<FileContent> find(JsonNode value) {
        return Optional.of(value)
            .filter(json -> effect.planned().files().contains(json.path("sha256").asString("")))
            .map(FileValue::read)
            .filter(
                file ->
                    isName(file.name())
                        && MediaTypes.isValid(file.mediaType())
                        && file.bytes() >= 0)
            .map(file -> new StoredFile(evidence, effect.tenant(), file));
      }

      @Override
      public String store(String name, String mediaType, InputStream content) {
        // The key lets each attempt that makes the same file share one upload.
        var request =
            new UploadFile(
                Actor.system(effect.tenant()),
                name,
                mediaType,
                content,
                effect.planned().effectId());
        var owner = new Uploads.Owner(effect.tenant(), Roles.SYSTEM, effect.planned().effectId());
        try {
          return upload(owner, request, Math.min(evidence.maxFileBytes(), FieldType.File.MAX_BYTES))
              .file();
        } catch (RuntimeException failure) {
          throw new RefusedException(Faults.problem(failure));
        }
      }
    };
  }

  /** The most that any action takes from this actor. */
  private long maxBytes(Actor actor) {
    long largest =
        store.read(ReadSnapshot::program).blueprint().actions().values().stream()
            .filter(action -> actor.isAdmittedBy(action.roles()))
            .flatMap(action -> FieldType.File.in(new FieldType.RowOf(action.inputs())))
            .mapToLong(FieldType.File::maxBytes)
            .max()
            .orElseThrow(
                () -> ErrorCode.ACCESS_DENIED.refusal("None of your actions takes a file."));
    return Math.min(largest, evidence.maxFileBytes());
  }

  private UploadFile.Upload upload(Uploads.Owner owner, UploadFile request, long maxBytes) {
    String name = UnicodeText.compose(request.name());
    if (!isName(name)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "A file's name " + NameRules.rule(FileValue.MAX_NAME_LENGTH) + ".");
    }
    if (!MediaTypes.isValid(request.mediaType())) {
      throw ErrorCode.REQUEST_INVALID.refusal("A file's type " + MediaTypes.RULE + ".");
    }
    Runnable release = slots.acquire(owner.tenant(), 1, SLOT_WAIT);
    try (SpooledFile spooled = SpooledFile.of(request.content(), maxBytes)) {
      var file = new FileValue(name, request.mediaType(), spooled.bytes(), spooled.sha256());
      String handle = handle(owner, request.key(), file);
      return routing.call(owner.tenant(), holder -> holder.store(owner, handle, file, spooled));
    } catch (RefusedException refused) {
      throw TenantNotHeld.unrepeatable(refused); // The content cannot be read a second time.
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      release.run();
    }
  }

  private UploadFile.Upload store(
      Uploads.Owner owner, String handle, FileValue file, SpooledFile spooled) {
    writer.begin(owner, handle, file);
    try {
      evidence.putFile(owner.tenant(), file.sha256(), file.bytes(), spooled.open());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    Instant expiresAt = clock.instant().plus(LIFETIME).truncatedTo(ChronoUnit.SECONDS);
    try {
      writer.finish(owner.tenant(), handle, file.sha256(), expiresAt);
    } catch (RefusedException refused) {
      // A tenant that has moved still needs the bytes in a store that all logs share.
      if (refused.problem().is(ErrorCode.ACCESS_DENIED)
          || (TenantNotHeld.is(refused) && evidence instanceof EvidenceTable)) {
        writer.discard(owner.tenant(), file.sha256());
      }
      throw refused;
    }
    return new UploadFile.Upload(
        handle, file.name(), file.mediaType(), file.bytes(), file.sha256(), expiresAt);
  }

  private static boolean isName(String name) {
    return NameRules.isValid(name, FileValue.MAX_NAME_LENGTH) && !UnicodeText.isBlank(name);
  }

  private static String handle(Uploads.Owner owner, @Nullable String key, FileValue file) {
    String unique = requireNonNullElse(key, UUID.randomUUID().toString());
    return Sha256.hex(Json.bytes(List.of(owner.actor(), owner.effect(), unique, file.toJson())))
        .substring(0, 32);
  }

  static RefusedException tooLarge(long maxBytes) {
    return new RefusedException(
        ErrorCode.TOO_LARGE
            .problem("The file is larger than " + maxBytes + " bytes.")
            .withDetail("maxBytes", maxBytes));
  }
}
