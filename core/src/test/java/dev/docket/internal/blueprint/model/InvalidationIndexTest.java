package dev.docket.internal.blueprint.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.testing.DecisionHarness;
import org.junit.jupiter.api.Test;

class InvalidationIndexTest {
  private static final EffectiveBlueprint PROGRAM =
      DecisionHarness.link(
          """
          blueprint: atlas
          roles: [clerk]
          modules:
            m:
              entities:
                land:
                  facets:
                    identity:
                      fields:
                        name: {type: string}
                        towns: {type: collection, of: m.town, by: land}
                        busy: {type: integer, count: towns, where: item.big}
                  projections:
                    names: {roles: [clerk], fields: [name]}
                    sizes: {roles: [clerk], fields: [busy]}
                town:
                  facets:
                    identity:
                      fields:
                        land: {type: ref, to: m.land}
                        houses: {type: collection, of: m.house, by: town}
                        count: {type: integer, count: houses}
                        big: {type: boolean, derive: self.count > 9}
                  projections:
                    plain: {roles: [clerk], fields: [land]}
                house:
                  facets:
                    identity:
                      fields: {town: {type: ref, to: m.town}}
                  projections:
                    mine: {roles: [clerk], fields: [town], where: self.town.land.name == actor.id}
          """);
  private final InvalidationIndex index = InvalidationIndex.of(PROGRAM);

  @Test
  void aChangeReachesThroughCountsAndDerivedFields() {
    assertThat(index.affectedBy("m.house")).containsExactly("m.house.mine", "m.land.sizes");
  }

  @Test
  void aChangeReachesThroughTheRefsOfAWhereButNotThroughABareRef() {
    assertThat(index.affectedBy("m.land"))
        .containsExactly("m.house.mine", "m.land.names", "m.land.sizes");
    assertThat(index.sourcesOf("m.house", "mine")).containsExactly("m.house", "m.land", "m.town");
  }

  @Test
  void itIsCompiledOnce() {
    assertThat(InvalidationIndex.of(PROGRAM)).isSameAs(index);
  }
}
