package dev.docket.internal.web.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.identity.Actor;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;

/** An authenticated request whose body has been read, replayed for the MCP SDK's servlet. */
final class BufferedRequest extends HttpServletRequestWrapper {
  private final Actor actor;
  private final byte[] body;

  BufferedRequest(HttpServletRequest request, Actor actor, byte[] body) {
    super(request);
    this.actor = actor;
    this.body = body;
  }

  Actor actor() {
    return actor;
  }

  @Override
  public String getRequestURI() {
    return McpSupport.PATH;
  }

  @Override
  public String getContentType() {
    return "application/json";
  }

  @Override
  public String getCharacterEncoding() {
    return UTF_8.name();
  }

  @Override
  public ServletInputStream getInputStream() {
    var bytes = new ByteArrayInputStream(body);
    return new ServletInputStream() {
      @Override
      public int read() {
        return bytes.read();
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        return bytes.read(into, offset, length);
      }

      @Override
      public boolean isFinished() {
        return bytes.available() == 0;
      }

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("The body has been read already");
      }
    };
  }
}
