package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathExposureCheckTest {
  @Test
  void aWarningNamesThePathItsPlaceTheRolesAndTheTarget() {
    assertThat(warnings("roles: [clerk, boss], fields: [client.name]", "a: {roles: [boss]}"))
        .singleElement()
        .extracting(LinkFault::renderAsWarning)
        .asString()
        .startsWith("p.yaml:14:61: warning: 'client.name' can show clerk a row of m.client ")
        .contains("[m.bill.list]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          1; roles: [clerk], fields: [client.name];
          1; roles: [clerk], fields: [client.version]; a: {roles: [boss]}
          0; roles: [clerk], fields: [client, client.id]; a: {roles: [boss]}
          0; roles: [clerk], fields: [client.name]; a: {roles: [clerk]}
          0; roles: [clerk], fields: [client.name]; a: {roles: ['*']}
          1; roles: ['*'], fields: [client.name]; a: {roles: [clerk, boss]}
          0; fields: [client.name];
          1; roles: [clerk], fields: [client.name]; a: {roles: [clerk], where: "!self.secret"}
          0; roles: [clerk], fields: [client.name], where: "!self.client.secret"; a: {roles: [clerk], where: "!self.secret"}
          1; roles: [clerk], fields: [client.name], where: "!self.secret"; a: {roles: [clerk], where: "!self.secret"}
          0; roles: [clerk], fields: [client.name], where: "actor.id == self.client.id && self.secret"; a: {roles: [clerk], where: self.id == actor.id}
          1; roles: [clerk], fields: [client.name], where: "actor.id == self.client.id || self.secret"; a: {roles: [clerk], where: self.id == actor.id}
          0; roles: [clerk], fields: [client.name], where: "self.client.id == actor.id || !self.client.secret"; a: {roles: [clerk], where: self.id == actor.id}, b: {roles: [clerk], where: "!self.secret"}
          0; roles: [boss], fields: [client.name]; a: {roles: [clerk, boss], where: "'boss' in actor.roles || !self.secret"}
          1; roles: [clerk], fields: [client.name]; a: {roles: [clerk, boss], where: "'boss' in actor.roles || !self.secret"}
          1; roles: [clerk], fields: [client.parent.name], where: "!self.client.secret"; a: {roles: [clerk], where: "!self.secret"}
          """)
  void aPathIsReportedUnlessTheTargetShowsItsRows(int count, String bills, String clients) {
    assertThat(warnings(bills, clients == null ? "" : clients)).hasSize(count);
  }

  private static List<LinkFault> warnings(String billProjection, String clientProjections) {
    String text =
        """
        blueprint: p
        roles: [clerk, boss]
        modules:
          m:
            entities:
              client:
                facets:
                  identity:
                    fields: {name: {type: string}, secret: {type: boolean}, parent: {type: ref, to: m.client}}
                projections: {%s}
              bill:
                facets:
                  identity: {fields: {client: {type: ref, to: m.client}, secret: {type: boolean}}}
                projections: {list: {%s}}
        """
            .formatted(clientProjections, billProjection);
    LinkResult linking = new Linker(Installed.BUILT_IN).link(ProgramSource.ofText("p.yaml", text));
    assertThat(linking).isInstanceOf(LinkResult.Linked.class);
    return linking.warnings();
  }
}
