package dev.docket.http;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.coyote.Constants;
import org.apache.coyote.Processor;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/**
 * Tomcat's time-out limits each silence, so a client that trickles could keep a connection with its
 * headers, or a thread with a refused body, for days and without a token. This limits the whole of
 * each to that same time-out. Tomcat makes it by name.
 */
public final class ImpatientProtocol extends Http11NioProtocol {
  private final Set<Watched> processors =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private @Nullable ScheduledFuture<?> sweeping;

  @Override
  protected Processor createProcessor() {
    var processor = new Watched(this);
    processors.add(processor);
    return processor;
  }

  @Override
  public void start() throws Exception {
    super.start();
    sweeping = getUtilityExecutor().scheduleWithFixedDelay(this::sweep, 1, 1, TimeUnit.SECONDS);
  }

  @Override
  public void stop() throws Exception {
    if (sweeping != null) {
      sweeping.cancel(false);
    }
    super.stop();
  }

  private void sweep() {
    if (getConnectionTimeout() > 0) {
      long limitNanos = TimeUnit.MILLISECONDS.toNanos(getConnectionTimeout());
      for (Watched processor : processors.toArray(new Watched[0])) {
        processor.closeIfStalled(limitNanos);
      }
    }
  }

  private static final class Watched extends Http11Processor {
    /** Tells one request from the next: when it began, or -1. */
    private long stalledRequest = -1;

    private long stalledSinceNanos;

    Watched(ImpatientProtocol protocol) {
      super(protocol, protocol.getAdapter());
    }

    void closeIfStalled(long limitNanos) {
      SocketWrapperBase<?> socket = getSocketWrapper();
      long began = getRequest().getStartTimeNanos();
      boolean served =
          isAsync() || getRequest().getRequestProcessor().getStage() == Constants.STAGE_SERVICE;
      if (socket == null || served || began == -1) {
        stalledRequest = -1;
      } else if (began != stalledRequest) {
        stalledRequest = began;
        stalledSinceNanos = System.nanoTime();
      } else if (System.nanoTime() - stalledSinceNanos > limitNanos) {
        socket.close();
      }
    }
  }
}
