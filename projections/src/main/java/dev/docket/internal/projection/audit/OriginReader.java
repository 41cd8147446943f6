package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.action.GetOrigins;
import dev.docket.action.GetOrigins.Origin;
import dev.docket.error.ErrorCode;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.request.NameRules;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@link GetOrigins} from each instance's first event, or each key's receipt. Safe to share
 * between threads.
 */
public final class OriginReader {
  /** Enough for all the records that loading a file of the largest size makes. */
  private static final int CACHED_RECORDS = 4_000;

  private final ReadStore store;

  /**
   * Cached because a seed is large to decode, and the ids that it created may be asked for in any
   * order.
   */
  private final Cache<StreamId, Sender> senders =
      Caffeine.newBuilder().maximumSize(CACHED_RECORDS).build();

  private record Sender(String actor, boolean isLoad, @Nullable String file) {}

  public OriginReader(ReadStore store) {
    this.store = store;
  }

  public GetOrigins.Answer read(GetOrigins query) {
    return store.read(
        snapshot -> {
          ActionDeclaration action = snapshot.program().blueprint().actions().get(query.entity());
          return action == null ? read(snapshot, query) : readKeys(snapshot, action, query);
        });
  }

  private GetOrigins.Answer readKeys(
      ReadSnapshot snapshot, ActionDeclaration action, GetOrigins query) {
    if (!query.actor().isAdmittedBy(action.roles())) {
      throw ErrorCode.ACCESS_DENIED.refusal("None of your roles may take " + action.name() + ".");
    }
    String tenant = query.actor().tenant();
    String owner = ActionReceipt.sharedBy(snapshot.program(), action);
    ReceiptLookup receipts = ReceiptIndex.in(snapshot);
    Map<String, Origin> origins = new LinkedHashMap<>();
    for (String key : query.ids()) {
      receipts
          .find(ActionReceipt.receiptKey(tenant, owner, key))
          .map(receipt -> sender(snapshot.log(), tenant, ((ActionReceipt) receipt).record()))
          .ifPresent(sender -> origins.put(key, origin(sender, query)));
    }
    return new GetOrigins.Answer(origins, "");
  }

  private GetOrigins.Answer read(ReadSnapshot snapshot, GetOrigins query) {
    var codec = snapshot.program().codec(creatable(snapshot.program().blueprint(), query));
    String tenant = query.actor().tenant();
    List<String> spellings = query.ids().stream().flatMap(OriginReader::spellings).toList();
    Map<String, Long> positions = new HashMap<>();
    InstanceReadModel.in(snapshot)
        .findEach(
            tenant,
            codec.entity(),
            spellings,
            row -> positions.put(row.id(), row.creationPosition()));
    LogReader log = snapshot.log().of(tenant);
    NavigableMap<Long, Sender> byUnitEnd = senders(log, tenant, positions.values());
    Map<String, Origin> origins = new LinkedHashMap<>();
    for (String id : query.ids()) {
      spellings(id)
          .filter(positions::containsKey)
          .map(spelling -> requireNonNull(byUnitEnd.ceilingEntry(positions.get(spelling))))
          .forEach(unit -> origins.putIfAbsent(id, origin(unit.getValue(), query)));
    }

    return new GetOrigins.Answer(
        origins, CanonicalJson.digest(Json.tree(List.of(log.firstLink(), tenant, codec.id()))));
  }

  private static Entity creatable(EffectiveBlueprint program, GetOrigins query) {
    Entity entity = program.entities().get(query.entity());
    if (entity == null) {
      throw ErrorCode.NOT_FOUND.refusal("There is no such entity.");
    }
    if (Stream.of("create", ActionDeclaration.IMPORT)
        .map(name -> program.actions().get(entity.name() + ".identity." + name))
        .noneMatch(
            action ->
                action != null
                    && action.kind() == ActionDeclaration.Kind.CREATE
                    && query.actor().isAdmittedBy(action.roles()))) {
      throw ErrorCode.ACCESS_DENIED.refusal("None of your roles may create " + entity.name() + ".");
    }
    return entity;
  }

  private static Stream<String> spellings(String id) {
    return NameRules.isValid(id, FieldValues.MAX_ID_LENGTH)
        ? UnicodeText.spellings(id).stream()
        : Stream.empty();
  }

  /** The sender of each unit of work that holds one of the positions, by where the unit ends. */
  private NavigableMap<Long, Sender> senders(
      LogReader log, String tenant, Collection<Long> positions) {
    NavigableMap<Long, Sender> byUnitEnd = new TreeMap<>();
    for (long position : new TreeSet<>(positions)) {
      if (byUnitEnd.ceilingKey(position) == null) {
        EventMetadata created = EventMetadata.of(log.at(position).orElseThrow());
        byUnitEnd.put(position + created.left(), sender(log, tenant, created.record()));
      }
    }
    return byUnitEnd;
  }

  private Sender sender(LogReader log, String tenant, @Nullable String recordId) {
    return senders.get(
        StoredRecord.stream(tenant, requireNonNull(recordId)),
        stream -> {
          LogEntry first = log.stream(stream.encode(), 0, 1).get(0);
          var seed = (ActionSeed) LogFormat.CODEC.decode(first).payload();
          return new Sender(
              seed.actor().id(), GetOrigins.LOAD.equals(seed.source()), seed.causationId());
        });
  }

  /**
   * For a file that another actor loaded, only the digest of its ids is compared, so that nobody
   * can test guesses at its values.
   */
  private static Origin origin(Sender sender, GetOrigins query) {
    String file = sender.file();
    if (!sender.isLoad()) {
      return Origin.ELSEWHERE;
    }
    if (file == null) {
      return Origin.UNNAMED_FILE;
    }
    if (sender.actor().equals(query.actor().id())) {
      return file.equals(query.file()) ? Origin.THIS_FILE : Origin.ELSEWHERE;
    }
    return idsPart(file).equals(idsPart(query.file())) ? Origin.SAME_IDS : Origin.ELSEWHERE;
  }

  private static String idsPart(String file) {
    return file.split(":", 2)[0];
  }
}
