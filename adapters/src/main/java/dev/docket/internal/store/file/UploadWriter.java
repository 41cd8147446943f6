package dev.docket.internal.store.file;

import dev.docket.error.ErrorCode;
import dev.docket.internal.action.execution.Uploads;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.effect.EffectHistory;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.support.Faults;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** The writer's part in an upload: its row, before and after the evidence store takes the bytes. */
public final class UploadWriter {
  /** How long the evidence store has to take a file, before what it holds of it is swept away. */
  private static final Duration STORING_LIMIT = Duration.ofHours(1);

  private static final int MAX_UNUSED_FILES = 1_000;
  private static final long MAX_UNUSED_BYTES = 2L << 30;

  private final WriterGateway writer;
  private final WriterReadModels live;
  private final Runnable sync;
  private final Clock clock;

  private record Begin(Uploads.Owner owner, String handle, FileValue file)
      implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return owner.tenant();
    }
  }

  /** Answers whether the upload is still there. */
  private record Finish(String tenant, String handle, String sha256, Instant expiresAt)
      implements WriterCommand<Boolean> {}

  /** It has no tenant, since the log may no longer serve the file's. */
  private record Discard(String owner, String sha256) implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }
  }

  /** {@code sync} makes durable what the writer has committed without an event. */
  public UploadWriter(WriterGateway writer, WriterReadModels live, Runnable sync, Clock clock) {
    this.writer = writer;
    this.live = live;
    this.sync = sync;
    this.clock = clock;
    writer.handle(Begin.class, this::handle);
    writer.handle(Finish.class, this::handle);
    writer.handle(Discard.class, this::handle);
  }

  /** From now on the file's bytes are safe from deletion. */
  void begin(Uploads.Owner owner, String handle, FileValue file) {
    Faults.await(writer.send(new Begin(owner, handle, file)));
  }

  /** Makes the handle usable. */
  void finish(String tenant, String handle, String sha256, Instant expiresAt) {
    boolean finished = Faults.await(writer.send(new Finish(tenant, handle, sha256, expiresAt)));
    sync.run();
    if (!finished) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal(
          "The upload was deleted while it was being stored. Send it again.");
    }
  }

  /** Has the next sweep delete bytes whose row a removal may have taken while they were stored. */
  void discard(String tenant, String sha256) {
    Faults.await(writer.send(new Discard(tenant, sha256)));
    sync.run();
  }

  private boolean handle(Begin command) {
    Uploads.Owner owner = command.owner();
    // An erasure ends an effect even during an attempt, whose file must then not be kept.
    if (owner.isEffect() && !EffectHistory.isLive(live.log(), owner.tenant(), owner.effect())) {
      throw ErrorCode.REQUEST_INVALID.refusal("The effect has ended, so it can store no file.");
    }
    var uploads = new UploadTable(live.sql());
    Instant now = clock.instant();
    if (!uploads.extend(owner.tenant(), command.handle(), now.plus(STORING_LIMIT))) {
      UploadTable.Usage unused = uploads.unused(owner, now);
      if (unused.files() >= MAX_UNUSED_FILES
          || unused.bytes() + command.file().bytes() > MAX_UNUSED_BYTES) {
        throw ErrorCode.TOO_LARGE.refusal(
            "An actor may have %s unused uploads, of %s bytes in all. Use some, or wait until they expire."
                .formatted(MAX_UNUSED_FILES, MAX_UNUSED_BYTES));
      }
      uploads.insert(owner, command.handle(), command.file(), now.plus(STORING_LIMIT));
    }
    return true;
  }

  private boolean handle(Finish command) {
    var uploads = new UploadTable(live.sql());
    if (uploads.extend(command.tenant(), command.handle(), command.expiresAt())) {
      uploads.markStored(command.tenant(), command.handle());
      return true;
    }
    return handle(new Discard(command.tenant(), command.sha256()));
  }

  /** Bytes may have arrived since the deletion. An expired row with no name has them swept. */
  private boolean handle(Discard command) {
    new UploadTable(live.sql())
        .insert(
            new Uploads.Owner(command.owner(), "", ""),
            UUID.randomUUID().toString(),
            new FileValue("", "", 0, command.sha256()),
            Instant.EPOCH);
    return false;
  }
}
