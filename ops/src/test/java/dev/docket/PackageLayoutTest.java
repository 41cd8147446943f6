package dev.docket;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.docket.testing.Shared;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The package rules of docs/architecture.md. */
class PackageLayoutTest {
  private static final String INTERNAL = "dev.docket.internal.";

  /** A room may use only the rooms before it, and the public types. */
  private static final List<String> ROOMS =
      List.of(
          "json",
          "request",
          "bus",
          "remote",
          "support",
          "log",
          "tenancy",
          "blueprint",
          "admission",
          "deployment",
          "action",
          "effect",
          "bulk",
          "discovery",
          "transport",
          "projection",
          "store",
          "node",
          "delivery",
          "routing",
          "token",
          "web",
          "assembly",
          "server",
          "demo",
          "cli");

  /** Public types that start a Docket, and so count as part of its assembly. */
  private static final Set<String> ENTRY_POINTS =
      Set.of("DocketRuntime", "DocketAutoConfiguration", "DocketHttpAutoConfiguration");

  /** These test Docket's own stores of clusters, whose port an application cannot replace. */
  private static final Set<String> STORE_TEST_KIT =
      Set.of("InMemoryAdmissionStore", "AdmissionStoreContract");

  private static JavaClasses classes;

  @BeforeAll
  static void importMainClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .importPaths(
                Stream.of(
                        "core/api",
                        "adapters/client",
                        "core",
                        "projections",
                        "adapters",
                        "fixtures",
                        "ops")
                    .map(module -> Shared.root().resolve(module + "/target/classes"))
                    .toList());
  }

  @Test
  void everyInternalClassIsInARoom() {
    assertThat(
            classes.stream()
                .filter(PackageLayoutTest::isInternal)
                .map(PackageLayoutTest::room)
                .distinct())
        .containsExactlyInAnyOrderElementsOf(ROOMS);
  }

  @Test
  void aRoomUsesOnlyTheRoomsBeforeIt() {
    assertNone(
        classes.stream()
            .filter(type -> rank(type) >= 0)
            .flatMap(
                type ->
                    type.getDirectDependenciesFromSelf().stream()
                        .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                        .filter(used -> rank(used) > rank(type))
                        .map(
                            used ->
                                topLevel(type).getName() + " uses " + topLevel(used).getName())));
  }

  @Test
  void internalPackagesHaveNoCycle() {
    slices().matching(INTERNAL + "(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void noPublicSignatureShowsAnInternalType() {
    assertNone(
        classes.stream()
            .filter(type -> !isInternal(type) && isVisible(type))
            .filter(type -> !STORE_TEST_KIT.contains(type.getSimpleName()))
            .flatMap(PackageLayoutTest::internalTypesShownBy));
  }

  @Test
  void noTwoClassesShareAName() {
    var byName =
        classes.stream()
            .filter(type -> type.isTopLevelClass() && !type.getName().endsWith("package-info"))
            .collect(groupingBy(JavaClass::getSimpleName));
    assertNone(
        byName.values().stream()
            .filter(
                same -> same.size() > 1 && same.stream().anyMatch(PackageLayoutTest::isInternal))
            .map(Object::toString));
  }

  @Test
  void everyPackageSaysWhatBelongsInIt() {
    assertNone(
        classes.stream()
            .map(JavaClass::getPackageName)
            .filter(name -> !classes.contain(name + ".package-info")));
  }

  private static Stream<String> internalTypesShownBy(JavaClass type) {
    Stream<String> supertypes =
        Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
            .flatMap(supertype -> supertype.getAllInvolvedRawTypes().stream())
            .filter(PackageLayoutTest::isInternal)
            .map(shown -> type.getName() + " extends " + shown.getName());
    Stream<String> members =
        type.getMembers().stream()
            .filter(PackageLayoutTest::isVisible)
            .flatMap(
                member ->
                    member.getAllInvolvedRawTypes().stream()
                        .filter(PackageLayoutTest::isInternal)
                        .map(
                            shown ->
                                type.getName()
                                    + "#"
                                    + member.getName()
                                    + " shows "
                                    + shown.getName()));
    return Stream.concat(supertypes, members);
  }

  private static boolean isVisible(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(PackageLayoutTest::isVisible).orElse(true);
  }

  private static boolean isVisible(JavaMember member) {
    return member.getModifiers().contains(JavaModifier.PUBLIC)
        || member.getModifiers().contains(JavaModifier.PROTECTED);
  }

  private static boolean isInternal(JavaClass type) {
    return type.getName().startsWith(INTERNAL);
  }

  private static String room(JavaClass type) {
    return type.getName().substring(INTERNAL.length()).split("\\.")[0];
  }

  /** The place of a type's room in the order, or -1 for a type that every room may use. */
  private static int rank(JavaClass type) {
    if (ENTRY_POINTS.contains(topLevel(type).getSimpleName())) {
      return ROOMS.indexOf("assembly");
    }
    return isInternal(type) ? ROOMS.indexOf(room(type)) : -1;
  }

  private static JavaClass topLevel(JavaClass type) {
    return type.getEnclosingClass().map(PackageLayoutTest::topLevel).orElse(type);
  }

  private static void assertNone(Stream<String> violations) {
    Set<String> sorted = violations.collect(toCollection(TreeSet::new));
    assertThat(String.join("\n", sorted)).isEmpty();
  }
}
