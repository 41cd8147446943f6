package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NORTH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.audit.GetSubject;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An input is erased with the subject whose field it would have fed. */
class RefusedInputErasureTest {
  /** WHO stands for a person's id, and TEXT for a text of theirs. */
  private static final List<String> REFUSED =
      List.of(
          "lease.complain lWHO {'text': 'TEXT'}",
          "lease.complain lWHO {'txet': 'TEXT'}",
          "lease.complain lWHO {'text': 'TEXT', 'more': '" + "x".repeat(300_000) + "'}",
          "lease.remind lWHO {'text': 'TEXT'}",
          "ticket.create - {'lease': 'lWHO', 'text': 'TEXT', 'rank': 'high'}",
          "ticket.create kWHO {'lease': 'lWHO', 'text': 'TEXT', 'rank': 'high'}",
          "ticket.create jWHO {'lease': 'lWHO'}; ticket.update jWHO {'text': 'TEXT', 'rank': 'high'}",
          "lease.create mWHO {'person': 'WHO', 'open': 1}; lease.complain mWHO {'text': 'TEXT'}",
          "photo.create - {'room': 'rWHO', 'caption': 'TEXT', 'file': 1}");

  @AutoClose private final Flats flats = new Flats();
  private final List<String> texts = new ArrayList<>();

  @Test
  void theSubjectIsFoundThroughCallsAndInitialValues() {
    for (String who : List.of("a", "b")) {
      flats.commit("room.create rWHO {'lease': 'lWHO'}".replace("WHO", who));
      REFUSED.forEach(command -> refuse(NORTH, command, who));
      refuse(Actor.of("nobody", "north"), REFUSED.get(0), who);
      refuse(Actor.of(who, "north", "clerk"), "wish.create - {'text': 'TEXT', 'x': 1}", who);
      flats.commit(fill("lease.mention lWHO {'text': 'TEXT'}", who));
    }
    flats.send(NORTH, "ticket.create - {'lease': '\\u0000', 'text': 'Ann'}");

    assertErasesOnlyThoseOfA();
  }

  @Test
  void aFileGoesWithItsNameDigestAndBytes() {
    for (String who : List.of("a", "b")) {
      refuse(NORTH, inspect(upload(NORTH, fill("TEXT", who), who + "~bytes")), who);
    }

    assertErasesOnlyThoseOfA();
    assertThat(flats.shop.tablesWith(Sha256.hex("a~bytes".getBytes(UTF_8)))).isEmpty();
    assertThat(flats.shop.tablesWith("b~bytes")).isNotEmpty();
  }

  @Test
  void theSendersUploadGoesThoughTheRefusalCameBeforeItWasRead() {
    Actor nobody = Actor.of("nobody", "north", "guest");
    refuse(nobody, inspect(upload(nobody, "own.png", "own~bytes")), "a");
    refuse(nobody, inspect(upload(NORTH, "other.png", "other~bytes")), "a");

    flats.commit("person.erase a {}");

    assertThat(flats.shop.tablesWith("own.png")).isEmpty();
    assertThat(flats.shop.tablesWith("own~bytes")).isEmpty();
    assertThat(flats.shop.tablesWith("other~bytes")).isNotEmpty();
  }

  private String upload(Actor actor, String name, String text) {
    var bytes = new ByteArrayInputStream(text.getBytes(UTF_8));
    return flats.shop.docket.call(new UploadFile(actor, name, "image/png", bytes)).file();
  }

  private static String inspect(String handle) {
    return "lease.inspect lWHO {'rooms': [{'photos': ['" + handle + "']}]}";
  }

  private void assertErasesOnlyThoseOfA() {
    String report =
        Json.tree(flats.shop.docket.call(new GetSubject(NORTH, "m.person", "a", null, 100)))
            .toString();

    flats.commit("person.erase a {}");

    String log = flats.shop.tables().get("log");
    List<String> ofA = texts.stream().filter(text -> text.startsWith("a~")).toList();
    assertThat(texts.stream().filter(text -> !log.contains(text))).isEqualTo(ofA);
    assertThat(texts.stream().filter(report::contains)).isEqualTo(ofA);
    assertThat(flats.shop.tablesWith("a~text")).isEmpty();
    assertThat(flats.shop.tablesWith("a~bytes")).isEmpty();
    flats.shop.assertVerifies();
  }

  private void refuse(Actor actor, String commands, String who) {
    assertThat(flats.send(actor, fill(commands, who)).error()).isNotNull();
  }

  private String fill(String commands, String who) {
    String text = who + "~text" + texts.size() + ".";
    if (commands.contains("TEXT")) {
      texts.add(text);
    }
    return commands.replace("WHO", who).replace("TEXT", text);
  }
}
