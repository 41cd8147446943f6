package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.api.Docket;
import dev.docket.decision.FunctionCall;
import dev.docket.decision.PolicyQuestion;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.error.Problem;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.fixtures.conformance.ActionConformance;
import dev.docket.fixtures.conformance.FunctionConformance;
import dev.docket.fixtures.conformance.PolicyConformance;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.jdbc.Location;
import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import dev.docket.port.FunctionAdapter;
import dev.docket.port.PolicyAdapter;
import dev.docket.runtime.DocketSettings;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class ActionConformanceTest {
  @Nested
  class OnH2WithACacheOfOne extends ActionConformance {
    @Override
    protected Docket start(Clock clock, List<Object> adapters) {
      return TestRuntimes.start(
          DocketSettings.of(Location.memory()).withCachedAggregates(1), clock, adapters);
    }
  }

  @Nested
  class OnPostgres extends ActionConformance {
    @Override
    protected Docket start(Clock clock, List<Object> adapters) {
      return TestRuntimes.start(DatabaseVendor.POSTGRESQL, clock, adapters);
    }
  }

  @Nested
  class WithAnApplicationsEvidenceStore extends ActionConformance {
    @Override
    protected Docket start(Clock clock, List<Object> adapters) {
      return TestRuntimes.start(
          DocketSettings.of(Location.memory()).with(new MapStore()), clock, adapters);
    }

    @Test
    void aProgramThatAllowsMoreThanTheStoreTakesIsNotDeployed() {
      Problem problem =
          refusal(
              ApplyDeployment.of(
                  ADMIN,
                  SamplePrograms.text("shipping.yaml")
                      .replace("maxBytes: 1000000", "maxBytes: 2000001"),
                  "k"));

      assertThat(problem.message()).contains("at most 2000000 bytes", "safetySheet");
    }
  }

  @Nested
  class AnApplicationsFunction extends FunctionConformance {
    @Override
    protected FunctionAdapter adapter() {
      return new FunctionAdapter() {
        @Override
        public String binding() {
          return "length@1";
        }

        @Override
        public Object call(FunctionCall call) {
          return call.argument("text", String.class).length();
        }
      };
    }

    @Override
    protected FunctionCall call() {
      return new FunctionCall("m.length", "length@1", "t", Map.of("text", "four"));
    }

    @Override
    protected Object answer() {
      return 4L;
    }
  }

  @Nested
  class AnApplicationsPolicy extends PolicyConformance {
    @Override
    protected PolicyAdapter adapter() {
      return new PolicyAdapter() {
        @Override
        public String binding() {
          return "own@1";
        }

        @Override
        public boolean permits(PolicyQuestion question) {
          return question.id().equals(question.actor().id());
        }
      };
    }

    @Override
    protected PolicyQuestion permitted() {
      return about("ann");
    }

    @Override
    protected PolicyQuestion denied() {
      return about("bob");
    }

    private PolicyQuestion about(String id) {
      return new PolicyQuestion(
          "m.p",
          "own@1",
          Json.object(),
          Actor.of("ann", "t"),
          Instant.EPOCH,
          "m.e.f.a",
          id,
          Json.object(),
          Json.object());
    }
  }

  private static final class MapStore implements EvidenceStore {
    private final Map<List<String>, byte[]> documents = new ConcurrentHashMap<>();

    @Override
    public long maxBytes() {
      return 2_000_000;
    }

    @Override
    public void put(String tenant, String sha256, byte[] content) {
      documents.put(List.of(tenant, sha256), content);
    }

    @Override
    public Optional<byte[]> get(String tenant, String sha256) {
      return Optional.ofNullable(documents.get(List.of(tenant, sha256)));
    }

    @Override
    public Capabilities capabilities() {
      return new Capabilities("evidence", "map@1", Map.of());
    }
  }
}
