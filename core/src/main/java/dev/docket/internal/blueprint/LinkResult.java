package dev.docket.internal.blueprint;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.link.LinkFault;
import java.util.List;
import java.util.stream.Collectors;

/** The result of linking: a program, or its errors. */
public sealed interface LinkResult {
  /** The linked program. Throws {@link IllegalArgumentException} if linking was refused. */
  EffectiveBlueprint orElseThrow();

  /** The warnings about a program that links, in the order of files and lines. */
  default List<LinkFault> warnings() {
    return List.of();
  }

  record Linked(EffectiveBlueprint program, List<LinkFault> warnings) implements LinkResult {
    @Override
    public EffectiveBlueprint orElseThrow() {
      return program;
    }
  }

  /** Holds at least one error, in the order of files and lines. */
  record Refused(List<LinkFault> faults) implements LinkResult {
    /** Every error as a compiler would print it. */
    public String render() {
      return faults.stream().map(LinkFault::render).collect(Collectors.joining("\n"));
    }

    @Override
    public EffectiveBlueprint orElseThrow() {
      throw new IllegalArgumentException("The program does not link:\n" + render());
    }
  }
}
