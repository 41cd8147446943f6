package dev.docket.internal.blueprint.model;

/**
 * What a delete does to each instance of {@code entity} that names the deleted one by {@code ref}.
 *
 * @param clears whether it clears the ref, and does not delete the instance
 * @param call the instance's {@code update} or {@code delete}. It has no expressions
 */
public record Cascade(String entity, String ref, boolean clears, ActionCall call) {
  public static final String CASCADE = "cascade";
  public static final String CLEAR = "clear";

  /** The action that a ref's {@code onDelete} sends to the instances of its entity. */
  public static String action(String entity, boolean clears) {
    return entity + (clears ? ".identity.update" : ".identity.delete");
  }
}
