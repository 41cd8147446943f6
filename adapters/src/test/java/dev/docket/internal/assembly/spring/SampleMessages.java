package dev.docket.internal.assembly.spring;

import dev.docket.admission.GetSpec;
import dev.docket.admission.UpdateRun;
import dev.docket.audit.ReplayRecords;
import dev.docket.bulk.BulkRequest;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.graph.Bounds;
import dev.docket.graph.Diagnostic;
import dev.docket.graph.GraphSpec;
import dev.docket.internal.json.Json;
import dev.docket.query.AsOf;
import dev.docket.query.Filter;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import dev.docket.query.QueryRequest;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.ResolvableType;

/**
 * Builds a message of any type by reflection. It fails on a type that no message may hold, which is
 * any that it does not list.
 */
enum SampleMessages {
  /** Every component has a value, and each enum its first constant. */
  FULL,
  /** What may be null is, and collections are empty. */
  BARE,
  /** As {@link #FULL}, with null values, and the last constant or kind of each type. */
  NULLS;

  private static final BigDecimal AMOUNT = new BigDecimal("1234567890123456.780");
  private static final Instant TIME = Instant.parse("2026-03-01T09:00:00.123456Z");
  private static final Values VALUES =
      Values.of(
          Json.parse(
              """
              {"z": 1234567890123456.780, "a": null, "int": 1, "long": 9007199254740993,
               "huge": 123456789012345678901234567890, "tiny": 1E-30, "text": "1.10 \\"é\\"",
               "nested": {"none": null, "empty": {}, "list": [1.10, null, true, {"n": 0.10}, []]}}
              """));

  /** Two of these records' components exclude each other, or need each other. */
  private static final Map<Class<?>, String> NEVER_SET =
      Map.of(GetSpec.class, "runId", ReplayRecords.class, "since");

  private static final Map<Class<?>, String> ALWAYS_SET =
      Map.of(GetSpec.class, "generation", UpdateRun.class, "suspended");

  private static final Map<Class<?>, Object> LEAVES = leaves();

  private static Map<Class<?>, Object> leaves() {
    Filter filter = Filter.eq("amount", AMOUNT);
    Map<Class<?>, Object> leaves = new HashMap<>();
    leaves.putAll(Map.of(int.class, 1, Integer.class, 1, long.class, 2L, Long.class, 1L << 52));
    leaves.putAll(Map.of(String.class, "é", Instant.class, TIME, byte[].class, new byte[] {0, -1}));
    leaves.putAll(Map.of(Boolean.class, false, Values.class, VALUES, Object.class, "text"));
    leaves.put(BulkRequest.class, BulkRequest.of("m.e.update", "all", VALUES).where(filter));
    leaves.put(
        QueryRequest.class,
        QueryRequest.of("m.e", "all")
            .where(filter)
            .groupedBy(Grouping.of(GroupKey.bands("amount", "band", AMOUNT)))
            .at(new AsOf.Time(TIME)));
    leaves.put(GraphSpec.class, GraphSpec.decode(SampleGraphs.sequence("work")));
    leaves.put(
        Bounds.class,
        Bounds.decode(
            Json.parse(
                """
                {"termination": {"kind": "acyclic", "order": ["work"]}, "maxNodeExecutions": 1,
                 "peakConcurrency": 1, "attemptsPerNode": {"work": 1}}
                """)));
    leaves.put(
        Diagnostic.class,
        Diagnostic.decode(
            Json.parse(
                """
                {"severity": "error", "code": "reachability", "message": "m", "path": [],
                 "relatedNodes": ["work"]}
                """)));
    return leaves;
  }

  Object of(ResolvableType type) {
    return of(type, List.of());
  }

  private Object of(ResolvableType type, List<Class<?>> within) {
    Class<?> raw = type.toClass();
    if (LEAVES.containsKey(raw)) {
      return LEAVES.get(raw);
    } else if (raw == boolean.class) {
      return this == FULL;
    } else if (raw == AnyValue.class) {
      return this == NULLS ? AnyValue.NULL : AnyValue.of(this == FULL ? VALUES : AMOUNT);
    } else if (raw == List.class) {
      boolean empty = this == BARE || within.contains(type.resolveGeneric());
      return empty ? List.of() : List.of(of(type.getGeneric(), within));
    } else if (raw == Map.class) {
      boolean empty = this == BARE || within.contains(type.resolveGeneric(1));
      return empty ? Map.of() : Map.of("key", of(type.getGeneric(1), within));
    } else if (raw.isEnum()) {
      return pick(raw.getEnumConstants());
    } else if (raw.isSealed()) {
      return of(ResolvableType.forClass(pick(raw.getPermittedSubclasses())), within);
    } else if (raw.isRecord() && raw.getName().startsWith("dev.docket.")) {
      return record(raw, Stream.concat(within.stream(), Stream.of(raw)).toList());
    }
    throw new AssertionError("A message may not hold " + type + ", as " + within + " does");
  }

  private Object record(Class<?> type, List<Class<?>> within) {
    List<Object> arguments = new ArrayList<>();
    for (RecordComponent part : type.getRecordComponents()) {
      boolean optional =
          part.getAnnotatedType().isAnnotationPresent(Nullable.class)
              && !part.getName().equals(ALWAYS_SET.get(type));
      boolean absent =
          optional
              && (this == BARE
                  || within.contains(part.getType())
                  || part.getName().equals(NEVER_SET.get(type)));
      arguments.add(
          absent ? null : of(ResolvableType.forMethodReturnType(part.getAccessor()), within));
    }
    return BeanUtils.instantiateClass(
        BeanUtils.getResolvableConstructor(type), arguments.toArray());
  }

  private <T> T pick(T[] options) {
    return options[this == NULLS ? options.length - 1 : 0];
  }
}
