package dev.docket.internal.demo;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Map;

/** A clinic's front desk, which is booking for next week. */
final class ClinicSample extends Sample {
  private static final Actor RECEPTIONIST = person("rita", "receptionist");
  private static final Actor DOCTOR = person("dale", "doctor");
  private static final Actor ACCOUNTANT = person("abe", "accountant");
  private static final Actor PATIENT = person("pia", "patient");
  private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
  private static final String HOLD = "scheduling.appointment.create";
  private static final String PAY = "billing.invoice.settlement.pay";

  ClinicSample() {
    super("clinic", SamplePrograms.clinic(), RECEPTIONIST, DOCTOR, ACCOUNTANT, PATIENT);
  }

  @Override
  String earlierVersion(String text) {
    return text.replace("value: 30}", "value: 14}").replace("value: 500}", "value: 300}");
  }

  @Override
  void enterData(SampleDataWriter writer) {
    people(writer);
    appointments(writer);
    invoices(writer);
  }

  private static void people(SampleDataWriter writer) {
    patient(writer, "pia", "Pia Novak", "1984-02-29");
    patient(writer, "quinn", "Quinn Adeyemi", "1997-11-03");
    patient(writer, "rolf", "Rolf Brandt", "1951-06-18");
    patient(writer, "suki", "Suki Tanaka", "2009-09-09");
    practitioner(writer, "dale", "Dr Dale Ward");
    practitioner(writer, "noor", "Dr Noor Aziz");
    writer.commit(
        DOCTOR, "people.patient.alerts.flag", "rolf", Map.of("reason", "Allergic to penicillin"));
  }

  private static void appointments(SampleDataWriter writer) {
    writer.commit(PATIENT, HOLD, "v1", visit("pia", "dale", "09:00"));
    writer.refused("SLOT_TAKEN", RECEPTIONIST, HOLD, "v2", visit("quinn", "dale", "09:15"));
    writer.commit(RECEPTIONIST, HOLD, "v2", visit("quinn", "dale", "09:30"));
    writer.commit(RECEPTIONIST, HOLD, "v3", visit("rolf", "noor", "11:00"));
    writer.commit(RECEPTIONIST, HOLD, "v4", visit("suki", "noor", "14:30"));
    for (String id : List.of("v1", "v2", "v3")) {
      writer.commit(RECEPTIONIST, "scheduling.appointment.booking.confirm", id, Map.of());
    }
    writer.commit(RECEPTIONIST, "scheduling.appointment.booking.cancel", "v2", Map.of());
    writer.commit(
        RECEPTIONIST, "scheduling.refund.create", "r1", Map.of("appointment", "v2", "amount", 20));
  }

  private static void invoices(SampleDataWriter writer) {
    var consultation = Map.of("description", "Consultation", "unitPrice", "80");
    var bandage =
        Map.of("description", "Bandage", "unitPrice", "2.35", "quantity", 3, "taxed", false);
    var scan = Map.of("description", "Ultrasound scan", "unitPrice", "620");
    invoice(writer, "i1", "pia", List.of(consultation, bandage));
    invoice(writer, "i2", "rolf", List.of(consultation, scan));
    invoice(writer, "i3", "suki", List.of(consultation));
    writer.commit(ACCOUNTANT, "billing.invoice.settlement.issue", "i1", Map.of());
    writer.commit(ACCOUNTANT, "billing.invoice.settlement.issue", "i2", Map.of());
    writer.commit(RECEPTIONIST, PAY, "i1", Map.of("amount", "50"));
    writer.refused("OVERPAID", RECEPTIONIST, PAY, "i1", Map.of("amount", "60"));
  }

  private static void patient(SampleDataWriter writer, String login, String name, String born) {
    var fields =
        Map.of(
            "name",
            name,
            "login",
            login,
            "born",
            born,
            "email",
            login + "@example.com",
            "wantsReminders",
            !login.equals("quinn"));
    writer.commit(RECEPTIONIST, "people.patient.create", login, fields);
  }

  private static void practitioner(SampleDataWriter writer, String login, String name) {
    writer.commit(
        RECEPTIONIST, "people.practitioner.create", login, Map.of("name", name, "login", login));
  }

  private static void invoice(SampleDataWriter writer, String id, String patient, List<?> items) {
    writer.commit(
        ACCOUNTANT, "billing.invoice.create", id, Map.of("patient", patient, "items", items));
  }

  private static Map<String, String> visit(String patient, String practitioner, String time) {
    LocalDate tuesday = LocalDate.now(ZONE).with(TemporalAdjusters.next(DayOfWeek.TUESDAY));
    boolean closed = MonthDay.from(tuesday).equals(MonthDay.of(12, 25));
    var startsAt = tuesday.plusDays(closed ? 1 : 0).atTime(LocalTime.parse(time)).atZone(ZONE);
    return Map.of(
        "patient", patient,
        "practitioner", practitioner,
        "startsAt", startsAt.toInstant().toString());
  }
}
