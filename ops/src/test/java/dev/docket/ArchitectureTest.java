package dev.docket;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import dev.docket.internal.log.LogEntry;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.axonframework.commandhandling.RoutingKey;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final Pattern DOMAIN_WORD =
      Pattern.compile(
          "(?i)(?<![a-z])(bank|account|ledger|teller|customer|deposit|shipment|shipping|freight|carrier"
              + "|clinic|patient|doctor|appointment|invoice|refund)s?(?![a-z])");
  private static final Map<String, JavaClasses> MODULES = new HashMap<>();
  private static final Map<String, String> MODULE_OF_CLASS = new HashMap<>();

  @BeforeAll
  static void importModules() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    for (String module :
        List.of(
            "core/api", "adapters/client", "core", "projections", "adapters", "fixtures", "ops")) {
      JavaClasses classes =
          new ClassFileImporter().importPath(Shared.root().resolve(module + "/target/classes"));
      MODULES.put(module, classes);
      classes.forEach(type -> MODULE_OF_CLASS.put(type.getName(), module));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "core/api, core/api",
    "core, core core/api",
    "projections, projections core core/api",
    "adapters/client, adapters/client core/api",
    "adapters, adapters adapters/client projections core core/api",
    "fixtures, fixtures projections core core/api"
  })
  void aModuleUsesOnlyThoseBeneathIt(String module, String allowed) {
    Set<String> used = new TreeSet<>();
    for (JavaClass type : MODULES.get(module)) {
      type.getDirectDependenciesFromSelf()
          .forEach(
              on -> used.add(MODULE_OF_CLASS.getOrDefault(on.getTargetClass().getName(), module)));
    }
    assertThat(used).isNotEmpty().isSubsetOf(allowed.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "core, org.springframework.. jakarta.servlet.. java.sql.. javax.sql.. org.jooq.. org.h2.. org.postgresql..",
    "projections, org.springframework.. jakarta.servlet.. org.h2.. org.postgresql..",
    "fixtures, org.springframework.. jakarta.servlet..",
    "adapters, picocli.. org.junit..",
    "ops, org.junit.. org.assertj.."
  })
  void aModuleKeepsToItsLibraries(String module, String forbidden) {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden.split(" "))
        .check(MODULES.get(module));
  }

  /** In the starter, that package and H2 are in a class loader of their own. */
  @Test
  void onlyOnePackageNamesH2() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.docket.internal.store.h2")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.h2..", "dev.docket.internal.store.h2")
        .check(MODULES.get("adapters"));
  }

  @Test
  void theApiNeedsOnlyJackson() {
    ArchRuleDefinition.classes()
        .should()
        .onlyDependOnClassesThat(
            JavaClass.Predicates.resideInAnyPackage(
                    "java..",
                    "dev.docket..",
                    "org.jspecify..",
                    "tools.jackson..",
                    "com.fasterxml.jackson..")
                .or(JavaClass.Predicates.equivalentTo(RoutingKey.class)))
        .check(MODULES.get("core/api"));
  }

  @Test
  void theClientRunsWithoutAxonOrSpring() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.docket.client", "dev.docket.internal.remote")
        .and()
        .haveNameNotMatching(".*(Axon|AutoConfiguration|Properties|RemoteEventSource).*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.axonframework..", "org.springframework..", "org.slf4j..")
        .check(MODULES.get("adapters/client"));
  }

  @Test
  void noPackageIsSplitBetweenJars() {
    Map<String, Set<String>> modulesOfPackage = new HashMap<>();
    MODULES.forEach(
        (module, classes) ->
            classes.forEach(
                type ->
                    modulesOfPackage
                        .computeIfAbsent(type.getPackageName(), name -> new TreeSet<>())
                        .add(module)));
    assertThat(modulesOfPackage)
        .allSatisfy((name, modules) -> assertThat(modules).as(name).hasSize(1));
  }

  @Test
  void aDocketRunsWithoutSpring() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.docket.runtime..",
            "dev.docket.internal.assembly",
            "dev.docket.internal.store..",
            "dev.docket.internal.token..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.springframework..", "dev.docket..spring..", "dev.docket.internal.web..")
        .check(MODULES.get("adapters"));
  }

  /** Axon's default configurer brings its update checker, and XStream builds any class it reads. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "core/api",
        "adapters/client",
        "core",
        "projections",
        "adapters",
        "fixtures",
        "ops"
      })
  void nothingUsesAxonsDefaultConfigurerOrXStream(String module) {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(".*(\\.DefaultConfigurer|XStream).*")
        .check(MODULES.get(module));
  }

  @ParameterizedTest
  @ValueSource(strings = {"core/api", "adapters/client", "core", "projections", "adapters"})
  void noWordOfADomainIsInTheRuntime(String module) throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Shared.root().resolve(module + "/src/main"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String words =
            Files.readString(file, StandardCharsets.ISO_8859_1)
                .replace(".setCarrier(", "") // Micrometer's own method.
                .replaceAll("([a-z])([A-Z])", "$1 $2");
        DOMAIN_WORD
            .matcher(words)
            .results()
            .forEach(word -> found.add(file.getFileName() + ": " + word.group()));
      }
    }
    assertThat(found).isEmpty();
  }

  /** The other classes listed hash, store, copy or export the bytes as they are. */
  @Test
  void onlyTheCodecParsesAStoredEventSoNoReadPathSkipsTheUpcasters() {
    assertThat(
            MODULES.values().stream()
                .flatMap(JavaClasses::stream)
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(
                    access ->
                        access.getTargetOwner().isEquivalentTo(LogEntry.class)
                            && access.getName().equals("payload"))
                .map(access -> access.getOriginOwner().getSimpleName()))
        .containsOnly(
            "EventCodec", "LogEntry", "LogBlock", "EventTable", "ExportWriter", "MovedEntries");
  }
}
