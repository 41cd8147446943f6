package dev.docket.internal.action.record;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state as one seed recorded it. It can answer only what the original decision asked. */
public final class SeedState implements State {
  private final Program program;
  private final RecordedReads reads;
  private final Map<List<Object>, RecordedReads.InstanceRead> instances = new HashMap<>();
  private final Map<List<Object>, RecordedReads.HolderRead> holders = new HashMap<>();
  private final Map<List<String>, RecordedReads.MembersRead> ordered = new HashMap<>();

  /** The replay read something that the original decision did not, so the two have diverged. */
  public static final class NotInSeedException extends RuntimeException {
    private final String subject;

    public NotInSeedException(String subject) {
      super("The seed has no answer about " + subject, null, false, false);
      this.subject = subject;
    }

    /** What was asked about. */
    public String subject() {
      return subject;
    }
  }

  /** The program is the one that decided. */
  public SeedState(Program program, RecordedReads reads) {
    this.program = program;
    this.reads = reads;
    for (RecordedReads.MembersRead read : reads.members()) {
      if (read.order() != null) {
        ordered.put(List.of(read.order(), read.target()), read);
      }
    }
    reads.instances().forEach(found -> instances.put(List.of(found.entity(), found.id()), found));
    reads
        .holders()
        .forEach(read -> holders.put(List.of(read.entity(), read.key(), read.digest()), read));
  }

  @Override
  public Optional<Row> find(Entity entity, String id) {
    EntityCodec codec = program.codec(entity);
    RecordedReads.InstanceRead found = instances.get(List.<Object>of(codec.id(), id));
    if (found == null) {
      throw new NotInSeedException("an instance of " + entity.name());
    }
    if (found.values() == null) {
      return found.version() == 0
          ? Optional.empty()
          : Optional.of(Row.tombstone(entity, id, found.version(), found.born()));
    }
    @Nullable Object[] values = codec.read(found.values(), new Object[entity.fields().size()]);
    return Optional.of(new Row(entity, id, found.version(), found.born(), false, values));
  }

  @Override
  public List<Row> referring(Entity entity, Field ref, String id, int limit) {
    EntityCodec codec = program.codec(entity);
    return reads.members().stream()
        .filter(asked -> asked.entity() == codec.id() && asked.field() == codec.fieldId(ref))
        .filter(asked -> asked.target().equals(id) && asked.order() == null)
        .filter(asked -> asked.limit() >= limit || asked.ids().size() < asked.limit())
        .findFirst()
        .orElseThrow(() -> new NotInSeedException(ref.token()))
        .ids()
        .stream()
        .limit(limit)
        .map(member -> find(entity, member).orElseThrow())
        .toList();
  }

  @Override
  public List<Row> members(
      Entity entity, MemberOrder order, String parent, @Nullable Row after, int limit) {
    RecordedReads.MembersRead read = ordered.get(List.of(order.token(), parent));
    int from = read == null || after == null ? 0 : read.ids().indexOf(after.id()) + 1;
    if (read == null || (from + limit > read.limit() && read.ids().size() == read.limit())) {
      throw new NotInSeedException(order.token());
    }
    return read.ids().stream()
        .skip(from)
        .limit(limit)
        .map(id -> find(entity, id).orElseThrow())
        .toList();
  }

  @Override
  public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
    RecordedReads.HolderRead read =
        holders.get(List.<Object>of(program.codec(entity).id(), key.token(), digest));
    if (read == null) {
      throw new NotInSeedException(key.token());
    }
    return Optional.ofNullable(read.id());
  }

  @Override
  public long lastNumber(String sequence) {
    return Optional.ofNullable(reads.numbers().get(sequence))
        .orElseThrow(() -> new NotInSeedException("the sequence " + sequence));
  }
}
