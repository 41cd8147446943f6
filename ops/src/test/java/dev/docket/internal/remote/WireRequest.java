package dev.docket.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.api.Request;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** What the Java client would send for a request, so that another client can send the same. */
public record WireRequest(String method, String target, String body) {
  public static WireRequest of(Request<?> request) {
    HttpCall call = Endpoints.of(request).call(request, UUID.randomUUID().toString());
    var bytes = ByteBuffer.allocate((int) call.body().contentLength());
    var body = new CompletableFuture<String>();
    call.body()
        .subscribe(
            new Flow.Subscriber<ByteBuffer>() {
              @Override
              public void onSubscribe(Flow.Subscription subscription) {
                subscription.request(Long.MAX_VALUE);
              }

              @Override
              public void onNext(ByteBuffer part) {
                bytes.put(part);
              }

              @Override
              public void onError(Throwable failure) {
                body.completeExceptionally(failure);
              }

              @Override
              public void onComplete() {
                body.complete(new String(bytes.array(), UTF_8));
              }
            });
    return new WireRequest(call.method(), call.target(), body.join());
  }
}
