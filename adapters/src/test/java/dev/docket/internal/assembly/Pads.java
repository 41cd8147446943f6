package dev.docket.internal.assembly;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.maintenance.ListTenants;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A small program, and what tests of several logs ask of it. */
final class Pads {

  static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);

  static final ProgramSource PROGRAM =
      ProgramSource.ofText(
          "pads.yaml",
          """
          blueprint: pads
          roles: [writer]
          modules:
            desk:
              entities:
                pad:
                  facets:
                    identity:
                      fields: {text: {type: string}}
                      actions: {create: {roles: [writer]}}
                  projections:
                    list: {roles: [writer], fields: [text]}
          """);

  private record Change(String name, boolean held) implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }
  }

  private Pads() {}

  static DocketAssembly start(DocketSettings settings) {
    DocketAssembly docket = DocketAssembly.start(settings);
    docket.deployFile(PROGRAM);
    return docket;
  }

  static Actor writer(String tenant) {
    return Actor.of("wren", tenant, "writer");
  }

  static ExecuteActions create(String tenant, String text) {
    return new ExecuteActions(
        writer(tenant),
        ActionRequest.of(ActionCommand.of("desk.pad.create", text, Map.of("text", text))));
  }

  static RunQuery list(String tenant) {
    return new RunQuery(writer(tenant), QueryRequest.of("desk.pad", "list"));
  }

  static List<Object> texts(Docket docket, String tenant) {
    return docket.call(list(tenant)).rows().stream().<Object>map(row -> row.get("text")).toList();
  }

  static Map<String, String> placements(Docket docket) {
    return docket.call(new ListTenants(ADMIN)).tenants().stream()
        .collect(Collectors.toMap(ListTenants.Entry::tenant, ListTenants.Entry::log));
  }

  /** Changes a log's own record of a tenant, and nothing else. */
  static void setHeld(LogAssembly log, String tenant, boolean held) {
    WriterGateway writer = log.engine().writer();
    writer.handle(
        Change.class,
        change -> {
          if (change.held()) {
            log.tenants().takeNow(change.name());
          } else {
            log.tenants().releaseNow(change.name());
          }
          return true;
        });
    writer.send(new Change(tenant, held)).join();
  }
}
