package dev.docket.internal.server;

import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.model.Collation;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.store.Database;
import dev.docket.jdbc.Location;
import dev.docket.link.Installed;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Loads the engine's libraries on a second thread while Spring and Tomcat start. The engine starts
 * only afterwards, because two threads that initialise the same classes can deadlock.
 */
final class Preloader implements BeanPostProcessor {
  /** Made before the thread starts, so that one thread sets logging up. */
  private static final Logger LOG = LoggerFactory.getLogger(Preloader.class);

  private static final String PROGRAM =
      """
      blueprint: p
      roles: [r]
      modules:
        m:
          entities:
            e:
              facets:
                f:
                  fields: {n: {type: integer, default: 0}}
                  actions: {a: {roles: [r], set: {n: self.n + 1}}}
              projections: {list: {roles: [r], fields: [n]}}
      """;

  private final CompletableFuture<Void> loaded;

  /** {@code folder} is that of an H2 store, or null for PostgreSQL. */
  Preloader(@Nullable String folder) {
    loaded =
        CompletableFuture.runAsync(
                () -> load(folder), task -> new Thread(task, "docket-preloader").start())
            .exceptionally(
                failure -> {
                  LOG.warn("The engine's libraries could not be loaded in advance", failure);
                  return null;
                });
  }

  /** Uses each library once, and keeps nothing. */
  static void load(@Nullable String folder) {
    DSL.using(SQLDialect.POSTGRES).render(DSL.select(DSL.field("n", SQLDataType.BIGINT)));
    LogFormat.CODEC.types();
    new Collation(Locale.ROOT).shape();
    new Linker(Installed.BUILT_IN).link(ProgramSource.ofText("p.yaml", PROGRAM)).orElseThrow();
    if (folder != null) {
      // Only a new store is sure to need Flyway.
      boolean exists = Files.exists(Path.of(folder, "docket.mv.db"));
      Location memory = Location.memory();
      (exists ? Database.openWithoutMigrating(memory) : Database.open(memory)).close();
    }
  }

  void await() {
    loaded.join();
  }

  /** The settings are the last bean before the engine. */
  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof DocketSettings) {
      await();
    }
    return bean;
  }
}
