package dev.docket.internal.projection.migration;

import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.ListDeployments;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.deployment.BlueprintComparer;
import dev.docket.internal.deployment.CopyDeployments;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.deployment.DeploymentSeed;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.value.Values;
import java.util.ArrayList;
import java.util.List;

/** Answers queries about the program in force and earlier deployments. */
public record DeploymentHistory(ReadStore store, ProgramCache programs) {
  private static final String STREAM = DeploymentJournal.STREAM.encode();

  public GetDeployment.Result get(GetDeployment query) {
    query.actor().require(Roles.ADMIN, Roles.AUDITOR);
    Long wanted = query.generation();
    Program program =
        store.read(
            snapshot -> {
              long current = snapshot.program().generation();
              if (wanted != null && (wanted < 1 || wanted > current)) {
                throw DeploymentRefusals.schemaViolation(
                    "There is no generation %d. The one in force is %d."
                        .formatted(wanted, current));
              }
              return wanted == null
                  ? snapshot.program()
                  : programs.generation(snapshot.log(), wanted);
            });
    return program.generation() == 0
        ? new GetDeployment.Result(null, null, null)
        : new GetDeployment.Result(
            Values.of(program.blueprint().source()),
            program.blueprint().revision(),
            program.generation());
  }

  public ListDeployments.Result list(ListDeployments query) {
    Actor viewer = query.actor();
    viewer.require(Roles.ADMIN, Roles.AUDITOR);
    return store.read(
        snapshot -> {
          List<ListDeployments.Entry> entries = new ArrayList<>();
          DeploymentJournal before = DeploymentJournal.of(Program.NONE);
          for (long position :
              snapshot
                  .log()
                  .positions(STREAM, LogFormat.CODEC.nameOf(DeploymentJournal.class).value())) {
            var seed = (DeploymentSeed) payload(snapshot.log(), position - 1);
            var journal = (DeploymentJournal) payload(snapshot.log(), position);
            boolean known =
                seed.fromFile()
                    || viewer.has(Roles.ADMIN)
                    || viewer.tenant().equals(seed.actor().tenant());
            entries.add(
                new ListDeployments.Entry(
                    journal.generation(),
                    journal.revision(),
                    position,
                    seed.at(),
                    known ? seed.actor().id() : null,
                    BlueprintComparer.diff(before, journal, List.of())));
            before = journal;
          }
          return new ListDeployments.Result(entries);
        });
  }

  /** The deployments of a range of generations, both ends included. */
  static List<CopyDeployments.Decided> decided(LogReader log, long first, long last) {
    return ProgramCache.deploymentPositions(log).stream()
        .limit(last)
        .skip(first - 1)
        .map(
            position ->
                new CopyDeployments.Decided(
                    (DeploymentSeed) payload(log, position - 1),
                    (DeploymentJournal) payload(log, position)))
        .toList();
  }

  /** Whether the last program that came from the server's file had this revision. */
  static boolean isLastFile(LogReader log, String revision) {
    List<Long> seeds = log.positions(STREAM, LogFormat.CODEC.nameOf(DeploymentSeed.class).value());
    for (int i = seeds.size() - 1; i >= 0; i--) {
      if (payload(log, seeds.get(i)) instanceof DeploymentSeed seed && seed.fromFile()) {
        return seed.revision().equals(revision);
      }
    }
    return false;
  }

  private static Object payload(LogReader log, long position) {
    return LogFormat.CODEC.decode(log.at(position).orElseThrow()).payload();
  }
}
