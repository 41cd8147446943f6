package dev.docket.internal.assembly.spring;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.commandhandling.CommandCallback;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.commandhandling.CommandResultMessage;
import org.axonframework.commandhandling.GenericCommandResultMessage;
import org.axonframework.commandhandling.callbacks.FutureCallback;
import org.axonframework.commandhandling.callbacks.NoOpCallback;
import org.axonframework.commandhandling.distributed.CommandBusConnector;
import org.axonframework.commandhandling.distributed.DispatchMessage;
import org.axonframework.commandhandling.distributed.Member;
import org.axonframework.commandhandling.distributed.ReplyMessage;
import org.axonframework.common.Registration;
import org.axonframework.messaging.MessageHandler;
import org.axonframework.messaging.MessageHandlerInterceptor;
import org.axonframework.serialization.Serializer;
import tools.jackson.databind.json.JsonMapper;

/**
 * Carries Axon's own envelopes for commands and replies over HTTP, as its Spring Cloud connector
 * does.
 */
final class LoopbackConnector implements CommandBusConnector {
  private static final JsonMapper ENVELOPES = new JsonMapper();

  private final CommandBus local;
  private final HttpClient client = HttpClient.newHttpClient();
  private final Serializer serializer;

  static final class Dispatch extends DispatchMessage {
    Dispatch() {}

    Dispatch(CommandMessage<?> command, Serializer serializer) {
      super(command, serializer, true);
    }
  }

  static final class Reply extends ReplyMessage {
    Reply() {}

    Reply(CommandMessage<?> command, CommandResultMessage<?> result, Serializer serializer) {
      super(command.getIdentifier(), result, serializer);
    }
  }

  LoopbackConnector(CommandBus local, Serializer serializer) {
    this.local = local;
    this.serializer = serializer;
  }

  /** Hands what arrives to this process's handlers. */
  HttpServer listen() throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        call -> {
          try (call) {
            CommandMessage<?> command =
                ENVELOPES
                    .readValue(call.getRequestBody(), Dispatch.class)
                    .getCommandMessage(serializer);
            var result = new FutureCallback<Object, Object>();
            local.dispatch(command, result);
            byte[] reply =
                ENVELOPES.writeValueAsBytes(new Reply(command, result.join(), serializer));
            call.sendResponseHeaders(200, reply.length);
            call.getResponseBody().write(reply);
          }
        });
    server.start();
    return server;
  }

  @Override
  public <C> void send(Member member, CommandMessage<? extends C> command) throws Exception {
    send(member, command, NoOpCallback.INSTANCE);
  }

  @Override
  public <C, R> void send(
      Member member, CommandMessage<C> command, CommandCallback<? super C, R> callback)
      throws Exception {
    var request =
        HttpRequest.newBuilder(member.getConnectionEndpoint(URI.class).orElseThrow())
            .POST(
                HttpRequest.BodyPublishers.ofByteArray(
                    ENVELOPES.writeValueAsBytes(new Dispatch(command, serializer))));
    byte[] reply = client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray()).body();
    callback.onResult(
        command,
        GenericCommandResultMessage.<R>asCommandResultMessage(
            ENVELOPES.readValue(reply, Reply.class).getCommandResultMessage(serializer)));
  }

  @Override
  public Registration subscribe(String name, MessageHandler<? super CommandMessage<?>> handler) {
    return local.subscribe(name, handler);
  }

  @Override
  public Registration registerHandlerInterceptor(
      MessageHandlerInterceptor<? super CommandMessage<?>> interceptor) {
    return local.registerHandlerInterceptor(interceptor);
  }
}
