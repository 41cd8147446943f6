package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import org.flywaydb.core.api.MigrationVersion;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class SchemaMigrationsTest {
  /** Otherwise an existing store would never be given the newer script. */
  @Test
  void theLastMigrationIsTheNewestScript() throws IOException {
    var scripts =
        new PathMatchingResourcePatternResolver()
            .getResources("classpath:dev/docket/internal/store/migration/V*");

    assertThat(
            Arrays.stream(scripts)
                .map(script -> script.getFilename().replaceFirst("V(.*?)__.*", "$1"))
                .map(MigrationVersion::fromVersion)
                .max(MigrationVersion::compareTo))
        .contains(MigrationVersion.fromVersion(SchemaMigrations.LAST_MIGRATION));
  }
}
