package dev.docket.internal.node.forwarding;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.fasterxml.jackson.annotation.JsonSetter;
import dev.docket.action.ExecuteActions;
import dev.docket.admission.Mutation;
import dev.docket.api.Request;
import dev.docket.bulk.CancelBulkJob;
import dev.docket.bulk.RunSchedule;
import dev.docket.bulk.StartBulkJob;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.RetryEffect;
import dev.docket.internal.bus.AnswerTypes;
import dev.docket.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * A command on its way to the lease's holder. It has its verified actor, and no token.
 *
 * @param recordId for the record of an {@link ExecuteActions}. The log takes one record of an id,
 *     so the command may be tried again even if it has no idempotency key
 */
public record ForwardedCommand(
    Request<?> command, String recordId, @Nullable String correlationId) {

  /** Keeps an absent list apart from an empty one, so that no caller can tell which node wrote. */
  public static final JsonMapper MAPPER =
      Json.MAPPER
          .rebuild()
          .withConfigOverride(List.class, list -> list.setNullHandling(JsonSetter.Value.empty()))
          .withConfigOverride(Map.class, map -> map.setNullHandling(JsonSetter.Value.empty()))
          .build();

  /**
   * The commands that travel, by name. Any other holds a stream, or is long work that its own node
   * reports on, and is written where it arrives.
   */
  private static final Map<String, Codec> CODECS =
      Stream.concat(
              Stream.of(
                  ExecuteActions.class,
                  StartBulkJob.class,
                  CancelBulkJob.class,
                  RunSchedule.class,
                  RetryEffect.class,
                  CancelEffect.class),
              Stream.of(Mutation.class.getPermittedSubclasses()))
          .collect(toUnmodifiableMap(Class::getSimpleName, Codec::new));

  private record Codec(Class<?> type, Class<?> answerType) {
    Codec(Class<?> type) {
      this(type, AnswerTypes.of(type));
    }

    /** A member that only a newer build knows must not be dropped. */
    ObjectReader reader() {
      return MAPPER.readerFor(type).with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    }
  }

  public static boolean travels(Request<?> request) {
    Codec codec = CODECS.get(request.getClass().getSimpleName());
    return codec != null && codec.type().isInstance(request);
  }

  /** Throws if this build cannot read all of it. */
  static ForwardedCommand decode(byte[] body) throws IOException {
    var in = new DataInputStream(new ByteArrayInputStream(body));
    Codec codec = codec(in.readUTF());
    String recordId = in.readUTF();
    String correlationId = in.readUTF();
    return new ForwardedCommand(
        codec.reader().readValue((InputStream) in),
        recordId,
        correlationId.isEmpty() ? null : correlationId);
  }

  byte[] encode() throws IOException {
    var bytes = new ByteArrayOutputStream(512);
    var out = new DataOutputStream(bytes);
    out.writeUTF(command.getClass().getSimpleName());
    out.writeUTF(recordId);
    out.writeUTF(requireNonNullElse(correlationId, ""));
    MAPPER.writeValue((OutputStream) out, command);
    return bytes.toByteArray();
  }

  Object decodeAnswer(byte[] body) throws IOException {
    return MAPPER.readValue(body, codec(command.getClass().getSimpleName()).answerType());
  }

  /**
   * Whether it takes effect only once, however often it is tried. One that resumes does not: each
   * try goes on with its key's record or job.
   */
  boolean isIdempotent() {
    return (command instanceof ExecuteActions actions && !actions.request().resume())
        || (command instanceof Mutation<?> mutation && mutation.idempotencyKey() != null)
        || (command instanceof StartBulkJob job
            && job.request().idempotencyKey() != null
            && !job.request().resume())
        || (command instanceof RunSchedule run && run.idempotencyKey() != null);
  }

  private static Codec codec(String name) throws ProtocolException {
    Codec codec = CODECS.get(name);
    if (codec == null) {
      throw new ProtocolException("This build takes no such command from other nodes");
    }
    return codec;
  }
}
