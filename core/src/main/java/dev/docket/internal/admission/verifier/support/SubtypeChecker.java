package dev.docket.internal.admission.verifier.support;

import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.graph.PayloadType.EnumType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.graph.PayloadType.Primitive;
import dev.docket.graph.PayloadType.RecordType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides subtyping between payload types. One wide type may be compared with thousands of others,
 * so a comparison costs only the size of the smaller type, and results are cached by identity
 * rather than by a deep hash.
 */
public final class SubtypeChecker {
  private static final int MAX_CACHED_PAIRS = 65_536;

  private final VerifierBudget budget;
  private final IdentityHashMap<PayloadType, Long> requiredFields = new IdentityHashMap<>();
  private final IdentityHashMap<PayloadType, InternedType> known = new IdentityHashMap<>();
  private final IdentityHashMap<SortedSet<String>, PayloadType> enums = new IdentityHashMap<>();
  private final Map<PayloadType, InternedType> distinct = new HashMap<>();
  private int cachedPairs;

  /** The canonical instance of all equal types. It is compared by identity. */
  public static final class InternedType {
    public final PayloadType value;
    private final Set<InternedType> supertypes = new HashSet<>();
    private @Nullable InternedType array;

    private InternedType(PayloadType value) {
      this.value = value;
    }
  }

  public SubtypeChecker(VerifierBudget budget) {
    this.budget = budget;
  }

  /**
   * The field at a path, or null if there is none. It is required only if every field on the path
   * is.
   */
  public static @Nullable Field find(PayloadType type, List<String> path) {
    Field found = new Field(type, true);
    for (String segment : path) {
      Field next = found.type() instanceof RecordType record ? record.fields().get(segment) : null;
      if (next == null) {
        return null;
      }
      found = found.required() ? next : new Field(next.type(), false);
    }
    return found;
  }

  public InternedType intern(PayloadType type) {
    return known.computeIfAbsent(
        type, unseen -> distinct.computeIfAbsent(unseen, InternedType::new));
  }

  /** The type of a signal, the same object each time. */
  public PayloadType enumOf(SortedSet<String> labels) {
    return enums.computeIfAbsent(labels, EnumType::new);
  }

  public InternedType arrayOf(InternedType items) {
    if (items.array == null) {
      items.array = intern(new ArrayType(items.value));
    }
    return items.array;
  }

  /** Whether {@code source} is a subtype of {@code target}. */
  public boolean fits(PayloadType source, PayloadType target) {
    return fits(intern(source), intern(target));
  }

  private boolean fits(InternedType source, InternedType target) {
    budget.chargeLookups(1);
    if (source.equals(target) || source.supertypes.contains(target)) {
      return true;
    }
    boolean fits = compare(source.value, target.value);
    if (fits && cachedPairs < MAX_CACHED_PAIRS) {
      cachedPairs++;
      source.supertypes.add(target);
    }
    return fits;
  }

  /** The supertype of the two, or null if they are incomparable. */
  public @Nullable PayloadType wider(PayloadType first, PayloadType second) {
    if (fits(second, first)) {
      return first;
    }
    return fits(first, second) ? second : null;
  }

  private boolean compare(PayloadType source, PayloadType target) {
    if (source instanceof RecordType from && target instanceof RecordType to) {
      return compareRecords(from, to);
    }
    if (source instanceof ArrayType from && target instanceof ArrayType to) {
      return compare(from.items(), to.items());
    }
    if (source instanceof EnumType from && target instanceof EnumType to) {
      budget.chargeLookups(Math.min(from.labels().size(), to.labels().size()));
      return to.labels().containsAll(from.labels());
    }
    return source instanceof Primitive
        && (source.equals(target)
            || (source.equals(Primitive.INTEGER) && target.equals(Primitive.NUMBER)));
  }

  private boolean compareRecords(RecordType source, RecordType target) {
    RecordType smaller = source.fields().size() < target.fields().size() ? source : target;
    long unmet = requiredFields.computeIfAbsent(target, unseen -> countRequired(target));
    for (String name : smaller.fields().keySet()) {
      budget.chargeLookups(2);
      Field given = source.fields().get(name);
      Field wanted = target.fields().get(name);
      if (given != null && wanted != null) {
        if (!compare(given.type(), wanted.type())) {
          return false;
        }
        unmet -= wanted.required() && given.required() ? 1 : 0;
      }
    }
    return unmet == 0;
  }

  private static long countRequired(RecordType type) {
    return type.fields().values().stream().filter(Field::required).count();
  }
}
