package dev.docket.http;

import dev.docket.json.Json;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;

/** Writes answers with Docket's mapper, whole, so that each has a length and none stops halfway. */
final class JsonAnswers implements HttpMessageConverter<Object> {
  @Override
  public boolean canRead(Class<?> type, @Nullable MediaType mediaType) {
    return false;
  }

  @Override
  public Object read(Class<?> type, HttpInputMessage input) {
    throw new UnsupportedOperationException("Bodies are read by @Body, which has limits");
  }

  @Override
  public boolean canWrite(Class<?> type, @Nullable MediaType mediaType) {
    return true;
  }

  @Override
  public List<MediaType> getSupportedMediaTypes() {
    return List.of(MediaType.APPLICATION_JSON);
  }

  @Override
  public void write(Object answer, @Nullable MediaType mediaType, HttpOutputMessage output)
      throws IOException {
    byte[] body = Json.bytes(answer);
    if (output.getHeaders().getContentType() == null) {
      output.getHeaders().setContentType(MediaType.APPLICATION_JSON);
    }
    output.getHeaders().setContentLength(body.length);
    output.getBody().write(body);
  }
}
