package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.error.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An action, as a form and a button need it.
 *
 * @param action {@code module.entity.facet.action}
 * @param kind {@code create}, {@code update}, {@code delete}, {@code erase} or {@code domain}
 * @param mayEndIn the states to which a formula or an input may move its facet's lifecycle
 * @param available in capabilities only: whether every check that needs no payload passes now
 * @param error why not
 */
public record ActionEntry(
    String action,
    String entity,
    String facet,
    String name,
    String kind,
    String label,
    List<String> roles,
    List<InputEntry> inputs,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> from,
    @Nullable String to,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> mayEndIn,
    List<CheckEntry> checks,
    List<EvidenceEntry> evidence,
    List<String> events,
    List<String> effects,
    List<String> output,
    @Nullable Boolean available,
    @Nullable Problem error) {
  /**
   * A condition that the program puts on the action.
   *
   * @param error the code that its failure gives
   */
  public record CheckEntry(String stage, String token, String error, @Nullable String expression) {}

  /**
   * A document to upload. No media types means any.
   *
   * @param conditional whether it is required only in some cases, which a preflight tells
   */
  public record EvidenceEntry(
      String name, String token, List<String> mediaTypes, long maxBytes, boolean conditional) {}
}
