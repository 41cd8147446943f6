package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PublicationLinkTest {
  private static final String PROGRAM =
      """
      blueprint: p
      publish: %s
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  actions:
                    create:
                      roles: ["*"]
                      emit: {Opened: {id: self.id}, Counted: {}}
                      effects: {%s: {adapter: realtime@1}}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{adapter: kafka@1, target: t} | tell Counted Opened",
        "{adapter: webhook@1, target: t, events: [Opened]} | tell Opened",
        "{adapter: kafka@1, target: t, events: []} | tell"
      })
  void eachChosenEventBecomesAnEffect(String publish, String effects) {
    var linked = (LinkResult.Linked) link(publish, "tell");

    assertThat(linked.program().actions().get("m.e.identity.create").effects())
        .map(EffectDeclaration::name)
        .containsExactly(effects.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{adapter: kafka@1} | tell | needs 'target'",
        "{target: t} | tell | needs 'adapter'",
        "kafka@1 | tell | must be a mapping",
        "{adapter: kafka@2, target: t} | tell | is not installed",
        "{adapter: email@1, target: t} | tell | takes any payload",
        "{adapter: kafka@1, target: 'broker:9092'} | tell | never an address",
        "{adapter: kafka@1, target: t, events: [Opend]} | tell | Opened",
        "{adapter: kafka@1, target: t} | Opened | Rename this one"
      })
  void aMistakeGivesOneError(String publish, String effect, String error) {
    var refused = (LinkResult.Refused) link(publish, effect);

    assertThat(refused.faults()).map(LinkFault::render).singleElement().asString().contains(error);
  }

  private static LinkResult link(String publish, String effect) {
    return new Linker(Installed.BUILT_IN)
        .link(ProgramSource.ofText("p.yaml", PROGRAM.formatted(publish, effect)));
  }
}
