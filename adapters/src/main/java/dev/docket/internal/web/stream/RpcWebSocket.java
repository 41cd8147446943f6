package dev.docket.internal.web.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.error.RefusedException;
import dev.docket.identity.Caller;
import dev.docket.internal.json.Json;
import dev.docket.internal.transport.rpc.RpcConnection;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.transport.rpc.RpcPeer;
import dev.docket.internal.web.http.ServerCapacity;
import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCode;
import jakarta.websocket.CloseReason.CloseCodes;
import jakarta.websocket.Endpoint;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.SendHandler;
import jakarta.websocket.Session;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * A JSON-RPC connection over one WebSocket. It writes asynchronously, so a peer that has stopped
 * reading holds no thread.
 */
public final class RpcWebSocket extends Endpoint implements RpcPeer {
  private static final Logger LOG = LoggerFactory.getLogger(RpcWebSocket.class);
  private static final CloseCode IDENTITY_EXPIRED = CloseCodes.getCloseCode(4401);

  private final RpcConnection connection;
  private final Caller caller;
  private final ServerCapacity capacity;

  /** Releases the memory of each part of the message that is arriving. */
  private final Queue<Runnable> reserved = new ConcurrentLinkedQueue<>();

  /** Completes with a reason if this side ends the connection, and empty if the other does. */
  private final CompletableFuture<Optional<CloseReason>> ended = new CompletableFuture<>();

  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final Map<Long, CompletableFuture<?>> unanswered = new ConcurrentHashMap<>();
  private final Set<RpcWebSocket> open;

  private volatile boolean draining;
  private volatile @Nullable Session session;
  private StringBuilder message = new StringBuilder();
  private int messageBytes;
  private long messages;

  /** The socket adds itself to {@code open} when it opens, and removes itself when it closes. */
  public RpcWebSocket(
      Function<RpcPeer, RpcConnection> connect,
      Caller caller,
      ServerCapacity capacity,
      Set<RpcWebSocket> open) {
    this.open = open;
    this.caller = caller;
    this.capacity = capacity;
    this.connection = connect.apply(this);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Closing catches its own failure.
  public void onOpen(Session opened, EndpointConfig config) {
    session = opened;
    open.add(this);
    Runnable releaseSlot = reserveOrClose(() -> capacity.reserveStream(caller.actor()));
    opened.addMessageHandler(String.class, this::onText);
    opened.addMessageHandler(
        ByteBuffer.class, (part, last) -> end(CloseCodes.CANNOT_ACCEPT, "Messages must be text"));
    // Closing writes a frame and so may block, which the timer's thread and the writer's must not.
    ended
        .completeOnTimeout(
            Optional.of(new CloseReason(IDENTITY_EXPIRED, "The token has expired")),
            TimeUnit.MILLISECONDS.convert(Duration.between(Instant.now(), caller.expiresAt())),
            TimeUnit.MILLISECONDS)
        .thenAcceptAsync(
            reason -> {
              releaseSlot.run();
              takeReserved().run();
              connection.close();
              reason.ifPresent(why -> close(opened, why));
              open.remove(this);
              closed.complete(true);
            });
  }

  @Override
  public void onClose(Session disconnected, CloseReason reason) {
    ended.complete(Optional.empty());
  }

  @Override
  public void onError(Session broken, Throwable failure) {
    LOG.debug("A WebSocket failed", failure);
    end(CloseCodes.UNEXPECTED_CONDITION, "The connection failed");
  }

  @Override
  public CompletableFuture<?> send(JsonNode outgoing) {
    var written = new CompletableFuture<Boolean>();
    SendHandler onResult =
        result -> {
          if (result.isOK()) {
            written.complete(true);
          } else {
            written.completeExceptionally(result.getException());
            end(CloseCodes.UNEXPECTED_CONDITION, "A message could not be written");
          }
        };
    requireNonNull(session).getAsyncRemote().sendText(Json.text(outgoing), onResult);
    return written;
  }

  @Override
  public void onOverrun() {
    end(CloseCodes.VIOLATED_POLICY, "Too many answers are waiting to be read");
  }

  /** Takes no more messages, answers those that it has taken, and then closes. */
  public CompletableFuture<?> drain() {
    draining = true;
    return CompletableFuture.allOf(unanswered.values().toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> end(CloseCodes.GOING_AWAY, "The server is stopping"))
        .thenCompose(answered -> closed);
  }

  /** Takes a message in parts, so that a connection holds a buffer only while it needs one. */
  private void onText(String part, boolean last) {
    if (ended.isDone() || draining || (part.isEmpty() && !last)) {
      return;
    }
    int bytes = part.getBytes(UTF_8).length;
    messageBytes += bytes;
    if (messageBytes > RpcMessage.MAX_BYTES) {
      end(CloseCodes.TOO_BIG, "A message has at most " + RpcMessage.MAX_BYTES + " bytes");
      return;
    }
    reserved.add(reserveOrClose(() -> capacity.reserveMessage(caller.actor(), bytes)));
    if (ended.isDone()) {
      takeReserved().run();
      return;
    }
    message.append(part);
    if (last) {
      String whole = message.toString();
      message = new StringBuilder();
      messageBytes = 0;
      RpcMessage parsed = RpcMessage.parse(whole);
      Runnable release = takeReserved();
      CompletableFuture<Void> answered = connection.receive(parsed);
      long number = messages++;
      unanswered.put(number, answered);
      var unused =
          answered.whenComplete(
              (sent, failure) -> {
                release.run();
                unanswered.remove(number);
              });
    }
  }

  /** Returns the reservation, or closes the connection if the server is at its limit. */
  private Runnable reserveOrClose(Supplier<Runnable> room) {
    try {
      return room.get();
    } catch (RefusedException overloaded) {
      end(CloseCodes.TRY_AGAIN_LATER, overloaded.problem().message());
      return () -> {};
    }
  }

  private Runnable takeReserved() {
    List<Runnable> parts = Stream.generate(reserved::poll).takeWhile(Objects::nonNull).toList();
    return () -> parts.forEach(Runnable::run);
  }

  private void end(CloseCode code, String why) {
    ended.complete(Optional.of(new CloseReason(code, why)));
  }

  private static void close(Session session, CloseReason reason) {
    try {
      session.close(reason);
    } catch (IOException disconnected) {
      LOG.debug("A WebSocket did not close cleanly", disconnected);
    }
  }
}
