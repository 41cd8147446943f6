package dev.docket.internal.demo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.action.ActionCommand;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A day's freight. The carrier turns down what is too heavy. */
final class ShippingSample extends Sample {
  private static final Actor DISPATCHER = person("dina", "dispatcher");
  private static final Actor SUPERVISOR = person("sam", "supervisor");
  private static final int MAX_WEIGHT_KG = 5_000;
  private static final String OFFER = "freight.shipment.transit.offer";

  ShippingSample() {
    super("shipping", SamplePrograms.shipping(), DISPATCHER, SUPERVISOR);
  }

  @Override
  String earlierVersion(String text) {
    return text.replace("attempts: 4", "attempts: 2");
  }

  @Override
  int webhookStatus(JsonNode offer) {
    return offer.at("/data/weightKg").asDouble() <= MAX_WEIGHT_KG ? 204 : 422;
  }

  @Override
  void enterData(SampleDataWriter writer) {
    shipment(writer, "s1", "HAM-20417", "12.5", false);
    shipment(writer, "s2", "RTM-20418", "1200", true);
    shipment(writer, "s3", "ANR-20422", "8400", false);
    shipment(writer, "s4", "GOT-20431", "310.25", true);
    shipment(writer, "s5", "LEH-20440", "86", false);
    shipment(writer, "s6", "VLC-20446", "640", true);

    writer.commit(DISPATCHER, OFFER, "s1", Map.of());
    writer.commit(DISPATCHER, OFFER, "s3", Map.of());
    writer.refused("EVIDENCE_MISSING", DISPATCHER, OFFER, "s4", Map.of());
    writer.commit(
        DISPATCHER,
        ActionCommand.of(OFFER, "s4", Map.of())
            .withEvidence(
                "safetySheet", "application/pdf", "%PDF-1.4\n%%EOF\n".getBytes(US_ASCII)));
    writer.commit(
        SUPERVISOR, "freight.shipment.holds.hold", "s2", Map.of("reason", "Customs inspection"));
    writer.refused("ON_HOLD", DISPATCHER, OFFER, "s2", Map.of());
  }

  private static void shipment(
      SampleDataWriter writer, String id, String reference, String weightKg, boolean hazardous) {
    var fields = Map.of("reference", reference, "weightKg", weightKg, "hazardous", hazardous);
    writer.commit(DISPATCHER, "freight.shipment.create", id, fields);
  }
}
