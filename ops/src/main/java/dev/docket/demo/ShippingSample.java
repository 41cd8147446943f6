package dev.docket.demo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.action.ActionCommand;
import dev.docket.identity.Actor;
import java.util.List;
import java.util.Map;

/** A day's freight. The {@link Carrier} takes some of it. */
final class ShippingSample {
  private static final Actor DISPATCHER = Sample.person("dina", "dispatcher");
  private static final Actor SUPERVISOR = Sample.person("sam", "supervisor");
  private static final String OFFER = "freight.shipment.transit.offer";

  private ShippingSample() {}

  static Sample sample() {
    return new Sample(
        "shipping",
        List.of("shipping.yaml"),
        text -> text.replace("attempts: 4", "attempts: 2"),
        List.of(DISPATCHER, SUPERVISOR),
        ShippingSample::story);
  }

  private static void story(Desk desk) {
    shipment(desk, "s1", "HAM-20417", "12.5", false);
    shipment(desk, "s2", "RTM-20418", "1200", true);
    shipment(desk, "s3", "ANR-20422", "8400", false);
    shipment(desk, "s4", "GOT-20431", "310.25", true);
    shipment(desk, "s5", "LEH-20440", "86", false);
    shipment(desk, "s6", "VLC-20446", "640", true);

    desk.commit(DISPATCHER, OFFER, "s1", Map.of());
    desk.commit(DISPATCHER, OFFER, "s3", Map.of());
    desk.refused("EVIDENCE_MISSING", DISPATCHER, OFFER, "s4", Map.of());
    desk.commit(
        DISPATCHER,
        ActionCommand.of(OFFER, "s4", Map.of())
            .withEvidence(
                "safetySheet", "application/pdf", "%PDF-1.4\n%%EOF\n".getBytes(US_ASCII)));
    desk.commit(
        SUPERVISOR, "freight.shipment.holds.hold", "s2", Map.of("reason", "Customs inspection"));
    desk.refused("ON_HOLD", DISPATCHER, OFFER, "s2", Map.of());
  }

  private static void shipment(
      Desk desk, String id, String reference, String weightKg, boolean hazardous) {
    desk.commit(
        DISPATCHER,
        "freight.shipment.create",
        id,
        Map.of("reference", reference, "weightKg", weightKg, "hazardous", hazardous));
  }
}
