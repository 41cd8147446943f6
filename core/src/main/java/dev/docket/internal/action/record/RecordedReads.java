package dev.docket.internal.action.record;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.internal.blueprint.expression.FileValue;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everything that a decision read from its state and from adapters, as the seed stores it. Entities
 * and fields are identified by their ids.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RecordedReads(
    List<InstanceRead> instances,
    List<MembersRead> members,
    List<HolderRead> holders,
    Map<String, Long> numbers,
    List<PolicyVerdict> policies,
    List<FunctionAnswer> functions,
    Map<String, FileValue> uploads,
    Map<String, String> obstacles) {
  public static final RecordedReads NONE =
      new RecordedReads(
          List.of(), List.of(), List.of(), Map.of(), List.of(), List.of(), Map.of(), Map.of());

  /**
   * An instance that was looked up, or that was among some members.
   *
   * @param version 0 if the id had never been used
   * @param values those present, stored and computed; null if it was deleted or never was
   */
  public record InstanceRead(
      int entity, String id, long version, long born, @Nullable ObjectNode values) {}

  /**
   * The first {@code limit} instances of {@code entity} whose {@code field} named {@code target}.
   *
   * @param order the token of the collection, minimum or maximum that chose and ordered them, if
   *     any
   */
  public record MembersRead(
      int entity, int field, String target, @Nullable String order, int limit, List<String> ids) {}

  /** Who held the value with this digest under the unique key with this token, if anyone did. */
  public record HolderRead(int entity, String key, String digest, @Nullable String id) {}

  /** What a bound policy said about the instance with this id. */
  public record PolicyVerdict(String binding, String id, boolean permits) {}

  /** What a bound function returned for the name, declaration and arguments with this digest. */
  public record FunctionAnswer(String binding, String digest, @Nullable JsonNode answer) {}
}
