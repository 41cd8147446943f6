package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.link.LocatedExpression;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.link.Installed;

/**
 * Everything that a new program must pass beyond compiling. None of it runs for a stored revision,
 * so a check may be added here or tightened at any time. A check only reports: it never changes the
 * program. It also runs after compile errors, so it must skip what is null or missing.
 */
public final class DeploymentChecks {
  private DeploymentChecks() {}

  public static void run(CompiledProgram program, Installed installed) {
    NameChecks.run(program);
    RenameChecks.run(program);
    FieldChecks.run(program);
    UniqueKeyChecks.run(program);
    LifecycleChecks.run(program);
    FunctionChecks.run(program);
    ActionChecks.run(program);
    CallChecks.run(program);
    CascadeChecks.run(program);
    AdapterChecks.run(program, installed);
    ProjectionChecks.run(program);
    IndexChecks.run(program);
    UnusedDeclarationChecks.run(program); // It compiles expressions for the checks below.
    for (LocatedExpression expression : program.expressions().all()) {
      new LiteralChecks(program, expression).run();
      new AssignmentChecks(program.structs(), expression).run();
      new ReadChecks(program.symbols(), expression).run();
    }
    if (program.diagnostics().hasNoErrors()) {
      new PathExposureCheck(program).run();
      DocumentChecks.run(program, installed);
      PersonalMarks marks = program.personal();
      if (!marks.declared().values().isEmpty()) {
        PersonalFieldChecks.run(program, marks);
        new PersonalFlowCheck(program, marks).run();
      }
    }
  }
}
