package dev.docket.internal.action.execution;

import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.request.NameRules;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The instances that some requests name by id, as targets or in ref inputs. It is a guess at what
 * their decisions will read, from requests that have not been checked against the program yet. They
 * are found at the first question, since a writer whose caches serve it asks none.
 */
public final class NamedInstances {
  /** Bounds the time and memory that one guess can cost. */
  private static final int LIMIT = 2_000;

  private final Program program;
  private final Set<InstanceStream> all = new HashSet<>();
  private final Set<InstanceStream> changed = new HashSet<>();

  private List<PreparedRequest> unread;

  NamedInstances(Program program, List<PreparedRequest> requests) {
    this.program = program;
    unread = requests;
  }

  /** None so far. */
  public NamedInstances(Program program) {
    this(program, List.of());
  }

  /** Adds the instance that an action is about to be taken on. */
  public void addTarget(String tenant, String action, String id) {
    ActionDeclaration declared = program.blueprint().actions().get(action);
    if (declared != null) {
      add(tenant, declared.entity(), id, true);
    }
  }

  public Set<InstanceStream> all() {
    read();
    return all;
  }

  /** The targets, and the instances of entities that an action's {@code then} acts on. */
  public Set<InstanceStream> changed() {
    read();
    return changed;
  }

  private void read() {
    unread.forEach(this::add);
    unread = List.of();
  }

  private void add(PreparedRequest request) {
    String tenant = request.actor().tenant();
    for (Submission.Command command : request.commands()) {
      ActionDeclaration action = program.blueprint().actions().get(command.action());
      if (action != null) {
        add(tenant, action.entity(), command.id(), true);
        addMembers(tenant, action, action.inputs(), command.payload());
      }
    }
  }

  private void addMembers(
      String tenant, ActionDeclaration action, Map<String, Input> inputs, JsonNode values) {
    for (Input input : inputs.values()) {
      addValue(tenant, action, input, values.path(input.name()));
    }
  }

  private void addValue(String tenant, ActionDeclaration action, Input input, JsonNode value) {
    if (value.isArray()) {
      value.forEach(item -> addValue(tenant, action, input, item));
    } else if (value.isObject()) {
      addMembers(tenant, action, input.members(), value);
    } else if (value.isString() && input.item() instanceof FieldType.Ref ref) {
      add(tenant, ref.to(), value.stringValue(), actsOn(action, ref.to()));
    }
  }

  private boolean actsOn(ActionDeclaration action, String entity) {
    for (ActionDeclaration.Step step : action.then()) {
      ActionDeclaration next = program.blueprint().actions().get(step.call().action());
      if (next != null && next.entity().equals(entity)) {
        return true;
      }
    }
    return false;
  }

  private void add(String tenant, String entity, @Nullable String id, boolean changes) {
    if (id != null && all.size() < LIMIT && NameRules.isValid(id, FieldValues.MAX_ID_LENGTH)) {
      var instance =
          new InstanceStream(tenant, program.codec(program.blueprint().entity(entity)).id(), id);
      all.add(instance);
      if (changes) {
        changed.add(instance);
      }
    }
  }
}
