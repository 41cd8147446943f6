package dev.docket.internal.blueprint.model;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An action with everything that applies to it resolved.
 *
 * @param name {@code module.entity.facet.action}, which is also its token
 * @param renamedFrom its former {@link #localName}
 * @param inputs for {@code create} and {@code update}, the identity facet's stored fields that they
 *     may write, then any declared inputs
 * @param guards the entity's guards that do not except this action
 * @param stateField the lifecycle field of {@code from} and {@code to}, null if it has neither
 * @param from empty if it may start from any state
 * @param cascades for {@code delete}, each ref to the entity that has an {@code onDelete}
 */
public record ActionDeclaration(
    String name,
    String entity,
    String facet,
    Kind kind,
    String label,
    @Nullable String renamedFrom,
    Map<String, Input> inputs,
    List<String> roles,
    @Nullable Expression allow,
    List<Policy> policies,
    List<Check> guards,
    @Nullable String stateField,
    List<String> from,
    @Nullable String to,
    List<Check> rules,
    Map<String, Evidence> evidence,
    Map<String, Expression> set,
    List<Step> then,
    List<Cascade> cascades,
    List<Emit> emit,
    List<EffectDeclaration> effects,
    Map<String, Expression> output) {

  /** Creates an instance in any state. Only an entity that declares {@code import} has it. */
  public static final String IMPORT = "import";

  /** Fills the absent refs of an instance, so that an import can close a cycle of refs. */
  public static final String IMPORT_REFS = "importRefs";

  public static boolean imports(Kind kind, String name) {
    return kind != Kind.DOMAIN && (name.endsWith(IMPORT) || name.endsWith(IMPORT_REFS));
  }

  /** Whether it is one of the two actions that an entity's {@code import} implies. */
  public boolean imports() {
    return imports(kind, name);
  }

  /** Its name within the entity: {@code facet.action}. */
  public String localName() {
    return name.substring(entity.length() + 1);
  }

  /** The effect of this name. The caller must know that the action declares it. */
  public EffectDeclaration effect(String name) {
    return effects.stream().filter(effect -> effect.name().equals(name)).findFirst().orElseThrow();
  }

  /** The field that an input of {@code create} or {@code update} is written to, if it is one. */
  public @Nullable Field fieldOf(Entity owner, String input) {
    Field field = kind == Kind.CREATE || kind == Kind.UPDATE ? owner.fields().get(input) : null;
    return field != null
            && field.isStored()
            && (imports() || (field.initial() == null && field.facet().equals(facet)))
        ? field
        : null;
  }

  /** The expression whose value it writes to one of its entity's fields, if there is one. */
  public @Nullable Expression valueOf(Field field) {
    return set.getOrDefault(field.name(), kind == Kind.CREATE ? field.initial() : null);
  }

  /** The field that {@code from} and {@code to} are states of, for an action that has either. */
  public Field lifecycle(Entity owner) {
    return owner.field(requireNonNull(stateField, name));
  }

  /** The four standard actions, and all others. An import is a create or an update. */
  public enum Kind {
    CREATE,
    UPDATE,
    DELETE,
    ERASE,
    DOMAIN
  }

  /** Proof that is required whenever {@code when} holds. No media types means any. */
  public record Evidence(
      String name,
      String token,
      @Nullable Expression when,
      List<String> mediaTypes,
      long maxBytes) {}

  /**
   * A further command in the same atomic unit, once or for {@code each} element, named by {@code
   * as}, until {@code holdsWhile} is false.
   */
  public record Step(
      ActionCall call,
      @Nullable Expression when,
      @Nullable Expression each,
      @Nullable String as,
      @Nullable Expression holdsWhile) {}

  /** A domain event. */
  public record Emit(
      String name, String token, @Nullable Expression when, Map<String, Expression> fields) {}
}
