package dev.docket.internal.action.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.json.Json;
import org.junit.jupiter.api.Test;

class ActionSeedTest {
  @Test
  void aSeedThatNamesNoLanguageHasTheFirst() {
    assertThat(read("{}").language()).isEqualTo(LanguageVersion.V1);
  }

  @Test
  void theLanguageIsStoredAsItsNumber() {
    ActionSeed seed = read("{\"language\": 2}");
    assertThat(seed.language()).isEqualTo(LanguageVersion.V2);
    assertThat(Json.tree(seed).get("language").toString()).isEqualTo("2");
  }

  @Test
  void aNewerLanguageAsksForAnUpgrade() {
    assertThatThrownBy(() -> read("{\"language\": 99}")).hasMessageContaining("Upgrade Docket");
  }

  private static ActionSeed read(String json) {
    return Json.MAPPER.readValue(json, ActionSeed.class);
  }
}
