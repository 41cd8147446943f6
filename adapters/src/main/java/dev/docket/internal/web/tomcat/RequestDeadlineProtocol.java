package dev.docket.internal.web.tomcat;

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
 * Closes connections that send their headers, or the rest of a refused body, too slowly. Tomcat's
 * connection timeout applies to each read, so a client with no token could hold a connection or a
 * thread for days by sending a byte at a time. This applies the same timeout to the whole phase.
 * Tomcat instantiates the class by name.
 */
public final class RequestDeadlineProtocol extends Http11NioProtocol {
  private final Set<DeadlineProcessor> processors =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private @Nullable ScheduledFuture<?> sweeping;

  @Override
  protected Processor createProcessor() {
    var processor = new DeadlineProcessor(this);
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
      for (DeadlineProcessor processor : processors.toArray(new DeadlineProcessor[0])) {
        processor.closeIfStalled(limitNanos);
      }
    }
  }

  private static final class DeadlineProcessor extends Http11Processor {
    /** The start time of the stalled request, which identifies it, or -1 if none is stalled. */
    private long stalledRequest = -1;

    private long stalledSinceNanos;

    DeadlineProcessor(RequestDeadlineProtocol protocol) {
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
