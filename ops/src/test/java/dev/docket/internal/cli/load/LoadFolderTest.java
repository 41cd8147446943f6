package dev.docket.internal.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.cli.ClubTenant;
import dev.docket.internal.cli.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadFolderTest {
  private static final String PLAYERS = "player_id,team_id,fee\np1,t1,5\np2,t1,70\np3,t2,8\n";
  private static final String TEAMS =
      "id,name,captain,state,fees\nt1,Past,p2,closed,60\nt2,Present,p3,open,999\n";

  private final ClubTenant club = new ClubTenant();
  @TempDir Path folder;

  @Test
  void filesLoadInTheOrderOfTheirRefsAndOnlyOnce() throws IOException {
    write("Players.CSV", "\uFEFFid,team,fee\r\np1,t1,5\r\n");
    write("club.team.tsv", "id\tname\tcaptain\nt1\tReds\tp1\n");
    write("lockers.csv", "holder\nm1\n");
    write("member.csv", "id,name\nm1,Ann\n");
    write(".hidden.csv", "x");
    write("notes.txt", "x");

    assertThat(club.run("load", folder).out()).contains("4 created, 0 there");
    assertThat(teams()).contains("Reds,p1,open,5");
    assertThat(club.run("load", folder).out()).contains("0 created, 4 there");
  }

  @Test
  void aFaultInOneFileKeepsAllFromBeingWritten() throws IOException {
    write("team.csv", "id,name\nt1,Reds\n");
    write("player.csv", "id,team,fee\np1,t1,5\np2,t9,5\n");

    assertThat(club.run("load", folder).out())
        .contains("player.csv:3: row 3, column team", "1 fault. Nothing was written.");
    assertThat(teams()).doesNotContain("Reds");
  }

  @Test
  void aFileOfNoEntityIsRefusedUntilItIsIgnored() throws IOException {
    write("team.csv", "name\nReds\n");
    write("referees.csv", "name\nAl\n");

    assertThat(club.run("load", folder).err()).contains("--ignore 'referees.csv'");
    assertThat(club.run("load", folder, "--ignore", "referees.csv").out()).contains("1 created");
  }

  @Test
  void importedRowsArriveInAnyStateWithTheirFrozenValuesAndPassNoRuleOfCreate() throws IOException {
    write("players.csv", PLAYERS);
    write("teams.csv", TEAMS);

    assertThat(importAs("mover").out()).contains("5 created, 0 there");
    assertThat(teams()).contains("Past,p2,closed,60", "Present,p3,open,8");
    assertThat(importAs("mover").out()).contains("0 created, 5 there");
    assertThat(club.run("act", "team.update", "t1", "name=Late").status()).isOne();
  }

  @Test
  void aValueThatFollowsItsFormulaStopsNoLaterRun() throws IOException {
    write("players.csv", PLAYERS);
    write("teams.csv", TEAMS);
    importAs("mover");
    assertThat(importAs("mover,clerk").out()).contains("0 created, 5 there");

    write("teams.csv", TEAMS + "t3,Future,,open,\n");
    assertThat(importAs("mover,clerk").out()).contains("\"t2\" is taken", "--skip-existing");
    assertThat(club.runAs("mover,clerk", "load", folder, "--import", "--skip-existing").out())
        .contains("1 created, 5 there");
  }

  @Test
  void aValueThatWasErasedOrSetWithNoNewVersionStopsNoLaterRun() throws IOException {
    write("visitors.csv", "id,name\na,Ann\n");
    write("visits.csv", "id,visitor,phone,room\nv,a,555,1\n");
    club.run("load", folder);
    assertThat(club.run("load", folder).out()).contains("0 created, 2 there");

    write("visits.csv", "id,visitor,phone,room\nv,a,556,1\n");
    assertThat(club.run("load", folder).out()).contains("column phone", "another value here");
    write("visits.csv", "id,visitor,phone,room\nv,a,555,2\n");
    assertThat(club.runBy("carl", "clerk", "load", folder).out())
        .contains("column room", "another value here");

    write("visits.csv", "id,visitor,phone,room\nv,a,555,1\n");
    club.run("act", "visitor.erase", "a");
    CommandResult again = club.run("load", folder);
    assertThat(again.out()).contains("0 created, 2 there");
    assertThat(again.err()).contains("visits.csv: Instances that differ from their rows: 1.");
    write("visits.csv", "id,visitor,phone,room\nv,a,555,101\nw,a,,2\n");
    assertThat(club.run("load", folder).out()).contains("--skip-existing").doesNotContain("555");
    assertThat(club.run("load", folder, "--skip-existing").out()).contains("1 created, 2 there");
    assertThat(club.run("query", "visit", "--csv").out()).contains("102").doesNotContain("555");
  }

  @Test
  void importingIsPermittedApartFromCreating() throws IOException {
    write("players.csv", PLAYERS);
    write("teams.csv", TEAMS);

    assertThat(importAs("clerk").err()).contains("None of your roles may import");
    CommandResult direct = club.run("act", "team.import", "t1", "name=Reds");
    assertThat(direct.out() + direct.err()).contains("ACCESS_DENIED");
    assertThat(club.run("load", folder).out()).contains("column state", "Nothing was written");
  }

  @Test
  void anImportKeepsInvariantsAndChangesNoRefThatIsSet() throws IOException {
    write("players.csv", PLAYERS.replace("70", "0"));
    write("teams.csv", TEAMS);
    assertThat(importAs("mover").out()).contains("row 3", "charged", "Nothing was written");

    write("players.csv", PLAYERS);
    write("teams.csv", "id,name,state\nt1,Past,closed\nt2,Present,open\n");
    assertThat(importAs("mover").out()).contains("fees is frozen", "Nothing was written");

    write("teams.csv", TEAMS);
    importAs("mover");
    CommandResult changed = club.runAs("mover", "act", "team.importRefs", "t1", "captain=p1");
    assertThat(changed.out() + changed.err()).contains("cannot be changed");
  }

  private CommandResult importAs(String role) {
    return club.runAs(role, "load", folder, "--import");
  }

  private String teams() {
    return club.run("query", "team", "--csv").out().replace("\"", "");
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
