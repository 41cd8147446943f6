package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Cron;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Links the schedules of all modules. */
record ScheduleLinker(LinkContext context, ZoneId timeZone) {

  static final int MAX_SCHEDULES = 100;
  private static final int MAX_CRON_LENGTH = 256;
  private static final String CRON_FIELDS =
      "'cron' has five fields: minute, hour, day of month, month and day of week, as in \"0 7 * * 1-5\".";

  /** By token. */
  Map<String, Schedule> link() {
    Map<String, Schedule> schedules = new TreeMap<>();
    for (Declaration module : context.symbols().modules().values()) {
      for (Declaration declared : module.children("schedules")) {
        if (declared.exceeds(schedules.size() + 1L, MAX_SCHEDULES)) {
          declared.error("A program has at most " + MAX_SCHEDULES + " schedules.");
          break;
        }
        schedule(declared).ifPresent(schedule -> schedules.put(schedule.token(), schedule));
      }
    }
    return Collections.unmodifiableMap(schedules);
  }

  private Optional<Schedule> schedule(Declaration declared) {
    Cron cron = cron(declared);
    SourceString missed = declared.text("missed");
    boolean runsAll =
        missed != null
            && declared.checkKnown(missed, "value of 'missed'", List.of("latest", "all"))
            && missed.text().equals("all");
    SourceString name = declared.text("action");
    ActionSymbol action =
        name == null ? null : context.actionNames().resolve(name, declared, declared.module());
    if (action == null) {
      return Optional.empty();
    }
    if (action.kind() == ActionDeclaration.Kind.CREATE) {
      declared.errorInValue(
          "action",
          "A schedule acts on instances that exist. Schedule an action that creates this one under 'then'.");
      return Optional.empty();
    }
    ExpressionScope scope = ExpressionScope.request("A schedule", action.entity());
    ActionCall call =
        new CallLinker(context, context.expressions()).callOnSelf(action, declared, scope);
    Projection selection =
        new ProjectionLinker(context, action.entity()).projection(declared, scope);
    return Optional.ofNullable(cron)
        .map(
            times ->
                new Schedule(
                    declared.token(),
                    declared.module(),
                    declared.name(),
                    times,
                    call,
                    selection,
                    runsAll));
  }

  private @Nullable Cron cron(Declaration declared) {
    String text = declared.string("cron");
    if (text == null) {
      return null;
    }
    if (text.length() > MAX_CRON_LENGTH || text.strip().split("\\s+", -1).length != 5) {
      declared.errorInValue("cron", CRON_FIELDS);
      return null;
    }
    try {
      var cron = new Cron(text, timeZone);
      if (cron.everFires()) {
        return cron;
      }
      declared.errorInValue(
          "cron", "This 'cron' never fires, since no month that it names has such a day.");
    } catch (IllegalArgumentException malformed) {
      String reason =
          String.valueOf(malformed.getMessage()).replace("Failed to parse cron expression. ", "");
      declared.errorInValue(
          "cron", "'cron' cannot be read (%s). %s".formatted(reason, CRON_FIELDS));
    }
    return null;
  }
}
