package dev.docket.internal.cli.load;

import dev.docket.action.GetOrigins.Origin;
import dev.docket.internal.projection.engine.ProgressListener;
import java.util.BitSet;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Tracks the rows whose ids are already used. Such a row is skipped only if the instance is known
 * to be that row: either this file created it, or it has the row's values under an id or a unique
 * key.
 */
final class ExistingRows {
  private final RowSpool spool;
  private final RowDependencies dependencies;

  private final BitSet present = new BitSet();
  private final BitSet fromThisFile = new BitSet();
  private final BitSet fromTheseValues = new BitSet();
  private final BitSet fromElsewhere = new BitSet();
  private final BitSet equal = new BitSet();
  private final BitSet differing = new BitSet();
  private final BitSet changed = new BitSet();
  private final BitSet conflicting = new BitSet();

  ExistingRows(RowSpool spool, RowDependencies dependencies) {
    this.spool = spool;
    this.dependencies = dependencies;
  }

  void find(SpooledTable table, InstanceLookup lookup, String file, ProgressListener progress) {
    var keyed = new BitSet();
    lookup.origins(
        table,
        file,
        (index, origin) -> {
          RowSpool.Entry entry = spool.get(index);
          present.set(index);
          fromThisFile.set(index, origin == Origin.THIS_FILE || origin == Origin.SAME_IDS);
          fromTheseValues.set(index, origin == Origin.THIS_FILE);
          fromElsewhere.set(index, origin == Origin.ELSEWHERE);
          keyed.set(index, entry.named() || table.target().hasUniqueKey(entry.payload()));
        },
        progress);
    List<ColumnTarget> inputs = table.target().inputs();
    lookup.read(table, keyed, (index, instance) -> compare(index, inputs, instance));
  }

  /**
   * Reports an error for rows that may or may not match their instances, unless the user asked to
   * skip them.
   */
  void report(SpooledTable table, boolean skipExisting) {
    BitSet doubtful = table.among(present);
    doubtful.andNot(fromThisFile);
    doubtful.andNot(equal);
    doubtful.andNot(conflicting);
    // If the file was loaded to its end before, any such doubt was settled then.
    boolean loadedBefore =
        count(table) == table.size()
            && (!table.among(fromThisFile).isEmpty() || !doubtful.intersects(fromElsewhere));
    if (!skipExisting && !loadedBefore && !doubtful.isEmpty()) {
      table
          .errors()
          .perhapsLoaded(
              spool.get(doubtful.nextSetBit(0)),
              doubtful.cardinality(),
              table.source().takesBatch());
    } else if (!table.among(differing).isEmpty()) {
      table
          .source()
          .report()
          .note(
              "Instances that differ from their rows: %,d. They stay as they are."
                  .formatted(table.among(differing).cardinality()));
    }
  }

  boolean has(int index) {
    return present.get(index);
  }

  int count(SpooledTable table) {
    return table.among(present).cardinality();
  }

  /** Whether the row's deferred refs may be set: it is new, or is as an earlier run left it. */
  boolean takesRefs(int index) {
    return !has(index) || equal.get(index) || (fromThisFile.get(index) && !changed.get(index));
  }

  private void compare(int index, List<ColumnTarget> inputs, JsonNode instance) {
    RowSpool.Entry entry = spool.get(index);
    boolean allCompared = true;
    for (ColumnTarget input : inputs) {
      String name = input.name();
      JsonNode read = entry.payload().get(name);
      JsonNode stored = instance.get(name);
      if (read == null || stored == null) {
        allCompared &= read == null;
      } else if (!input.same(read, stored) && !isUnset(index, input, stored)) {
        if (!entry.named() || instance.path("version").asLong() != 1) {
          differing.set(index);
          changed.set(index);
          return;
        }
        if (!mayDifferAtFirstVersion(index, name, stored)) {
          conflicting.set(index);
          spool.table(index).errors().idTaken(entry, name);
          return;
        }
        differing.set(index);
        allCompared = false;
      }
    }
    equal.set(index, allCompared);
  }

  /**
   * Whether an instance at version 1 can have come from the row despite this other value. Erasures,
   * migrations, formulas and a creation's {@code set} all change values without a new version. A
   * file's fingerprint leaves out personal values, so it vouches only for the others.
   */
  private boolean mayDifferAtFirstVersion(int index, String input, JsonNode stored) {
    LoadTarget target = spool.table(index).target();
    return target.isComputed(input)
        || (target.personalInputs().contains(input) ? stored.isNull() : fromTheseValues.get(index));
  }

  /** Whether this is a deferred ref that an interrupted run had yet to set. */
  private boolean isUnset(int index, ColumnTarget input, JsonNode stored) {
    return (stored.isNull() || stored.equals(input.defaultValue()))
        && dependencies.deferredBy(index).stream()
            .anyMatch(ref -> ref.input().equals(input.name()) && !has(ref.target()));
  }
}
