package dev.docket.internal.action.decision.context;

import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;

/** An instance that a payload names, with the path of the value that names it. */
public record PayloadReference(String path, Input input, FieldType.Ref type, InstanceView target) {}
