package dev.docket.internal.bus;

import dev.docket.api.Request;
import dev.docket.internal.json.Json;

/** The class of a request's answer. */
public final class AnswerTypes {
  private AnswerTypes() {}

  public static Class<?> of(Class<?> request) {
    return Json.MAPPER.constructType(request).findTypeParameters(Request.class)[0].getRawClass();
  }
}
