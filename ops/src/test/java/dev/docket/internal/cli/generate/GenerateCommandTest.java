package dev.docket.internal.cli.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.internal.cli.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenerateCommandTest {
  private static final String LEDGER = SamplePrograms.text("ledger.yaml");

  @TempDir Path folder;
  private Path bank;

  @BeforeEach
  void locate() {
    bank = folder.resolve("out/my/bank");
  }

  private CommandResult generate(String program, String packageName) throws IOException {
    Path file = Files.writeString(folder.resolve("program.yaml"), program);
    return CommandResult.of(
        "generate", "java", file, "--package", packageName, "--out", folder.resolve("out"));
  }

  @Test
  void aRenamedFieldFailsTheBuildThatUsesIt() throws IOException {
    generate(LEDGER, "my.bank");
    Files.writeString(
        bank.resolve("Use.java"),
        "package my.bank; class Use { Object of(Customer.ListRow row) { return row.holdings(); } }");
    var sources = new CompiledSources(folder.resolve("out"));
    assertThat(sources.compile()).isEmpty();

    generate(LEDGER.replace("holdings", "assets"), "my.bank");

    assertThat(sources.compile()).singleElement().asString().contains("Use.java", "holdings()");
  }

  @Test
  void staleClassesGoAndTheUsersOwnFilesStay() throws IOException {
    generate(LEDGER, "my.bank");
    generate(LEDGER, "my.bank.old");
    String account = Files.readString(bank.resolve("Account.java"));
    Files.writeString(bank.resolve("Account.java"), "\uFEFF" + account.replace("\n", "\r\n"));
    Files.writeString(bank.resolve("MyCopy.java"), account);
    Files.write(bank.resolve("Latin.java"), new byte[] {(byte) 0xE9});

    assertThat(
            generate("blueprint: none\nroles: [a]\nmodules: {m: {entities: {note: {}}}}", "my.bank")
                .status())
        .isZero();

    assertThat(bank.toFile().list())
        .containsExactlyInAnyOrder("Events.java", "Note.java", "MyCopy.java", "Latin.java", "old");
    assertThat(bank.resolve("old/Account.java")).exists();
  }

  @Test
  void aUsersFileInTheWayStopsEverything() throws IOException {
    Files.writeString(Files.createDirectories(bank).resolve("Customer.java"), "mine");

    CommandResult result = generate(LEDGER, "my.bank");

    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains("Customer.java is not a generated file");
    assertThat(bank.toFile().list()).containsExactly("Customer.java");
    assertThat(bank.resolve("Customer.java")).hasContent("mine");
  }

  @Test
  void theSameProgramSavedAnotherWayRewritesNothing() throws IOException {
    generate(LEDGER, "my.bank");
    var longAgo = FileTime.fromMillis(0);
    Path account = Files.setLastModifiedTime(bank.resolve("Account.java"), longAgo);

    assertThat(generate("\uFEFF\r\n" + LEDGER.replace("\n", "\r\n"), "my.bank").status()).isZero();

    assertThat(Files.getLastModifiedTime(account)).isEqualTo(longAgo);
  }

  @Test
  void aProgramsJavaPoliciesNeedNotBeBuiltYet() throws IOException {
    String program = LEDGER.replaceFirst("check: input.amount <= config.*", "use: limits@1");

    assertThat(program).contains("limits@1");
    assertThat(generate(program, "my.bank").status()).isZero();
  }

  @Test
  void aFaultyProgramOrPackageIsRefusedAndNothingIsWritten() throws IOException {
    CommandResult faulty =
        generate(LEDGER.replace("accounts.balance", "accounts.balanse"), "my.bank");

    assertThat(faulty.status()).isEqualTo(1);
    assertThat(faulty.out()).contains("program.yaml:", "balanse");
    assertThat(generate(LEDGER, "my.class").err()).contains("--package takes");
    assertThat(generate(LEDGER, "../up").err()).contains("--package takes");
    assertThat(folder.resolve("out")).doesNotExist();
  }
}
