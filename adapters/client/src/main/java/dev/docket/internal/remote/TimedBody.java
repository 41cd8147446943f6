package dev.docket.internal.remote;

import dev.docket.internal.bus.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpTimeoutException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A response's body whose reads can time out. The JDK's own timeout ends with the headers. */
class TimedBody extends InputStream {
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("docket-client-timer"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
    TIMER.setKeepAliveTime(1, TimeUnit.MINUTES);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private final InputStream body;
  private final LongSupplier waitNanos;
  private volatile boolean timedOut;

  TimedBody(InputStream body, LongSupplier waitNanos) {
    this.body = body;
    this.waitNanos = waitNanos;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (body.available() > 0) {
      return body.read(into, offset, length);
    }
    Future<?> alarm = TIMER.schedule(this::timeOut, waitNanos.getAsLong(), TimeUnit.NANOSECONDS);
    try {
      return body.read(into, offset, length);
    } catch (IOException failure) {
      throw timedOut ? new HttpTimeoutException("The answer stalled") : failure;
    } finally {
      alarm.cancel(false);
    }
  }

  private boolean timeOut() throws IOException {
    timedOut = true;
    body.close();
    return true;
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
