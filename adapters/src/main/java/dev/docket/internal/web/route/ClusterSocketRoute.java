package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Caller;
import dev.docket.internal.transport.protocol.ClusterMethods;
import dev.docket.internal.transport.rpc.RpcConnection;
import dev.docket.internal.transport.rpc.RpcPeer;
import dev.docket.internal.web.http.ServerCapacity;
import dev.docket.internal.web.stream.RpcWebSocket;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.DeploymentException;
import jakarta.websocket.Extension;
import jakarta.websocket.server.ServerContainer;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Serves the cluster protocol over a WebSocket, after checking the caller's access. */
@RestController
@ConditionalOnClass(ServerContainer.class)
final class ClusterSocketRoute implements ApplicationListener<ContextClosedEvent> {
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);

  private final Set<RpcWebSocket> open = ConcurrentHashMap.newKeySet();
  private final ClusterMethods dispatcher;
  private final ServerCapacity capacity;

  ClusterSocketRoute(Docket docket, ServerCapacity capacity) {
    this.capacity = capacity;
    this.dispatcher = new ClusterMethods(docket);
  }

  @GetMapping("/clusters/{name}")
  void upgrade(
      Caller caller,
      @PathVariable String name,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, DeploymentException {
    ClusterMethods.requireAccess(caller.actor(), name);
    if (!"websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE))) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "POST a JSON-RPC request to this path, or upgrade it to a WebSocket.");
    }
    if (!(request.getServletContext().getAttribute(ServerContainer.class.getName())
        instanceof ServerContainer container)) {
      throw ErrorCode.ADAPTER_UNAVAILABLE.refusal(
          "This server's container has no WebSocket support.");
    }
    // This only checks for a free slot, so that a refusal is an HTTP error. A handshake can fail
    // without notice, so the socket takes its own slot when it opens.
    capacity.reserveStream(caller.actor()).run();
    Function<RpcPeer, RpcConnection> connect =
        peer -> dispatcher.connect(caller.actor(), name, peer, RpcConnection.CancelPolicy.HONOURED);
    var socket = new RpcWebSocket(connect, caller, capacity, open);
    var endpoint = ServerEndpointConfig.Builder.create(RpcWebSocket.class, "/clusters");
    container.upgradeHttpToWebSocket(
        request, response, endpoint.configurator(new Handshake(socket)).build(), Map.of());
  }

  /** The container's graceful shutdown neither waits for WebSockets nor closes them cleanly. */
  @Override
  public void onApplicationEvent(ContextClosedEvent stopping) {
    CompletableFuture.allOf(
            open.stream().map(RpcWebSocket::drain).toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> true)
        .completeOnTimeout(false, DRAIN_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  private static final class Handshake extends ServerEndpointConfig.Configurator {
    private final RpcWebSocket socket;

    Handshake(RpcWebSocket socket) {
      this.socket = socket;
    }

    @Override
    public <T> T getEndpointInstance(Class<T> type) {
      return type.cast(socket);
    }

    /** No compression: a small frame could otherwise cost the work of a huge one. */
    @Override
    public List<Extension> getNegotiatedExtensions(
        List<Extension> installed, List<Extension> requested) {
      return List.of();
    }
  }
}
