package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.Projection;
import dev.docket.query.QueryField;
import dev.docket.query.QueryRequest;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query that its caller may ask, with every name resolved. Nothing that is left to do can refuse
 * it.
 *
 * @param grouped all that each group has, or empty if rows are not grouped
 * @param agedOn the day to which ages are counted, if a key of the group has them
 * @param having which groups to keep
 * @param sources every projection that it reads, its own first
 * @param keys the whole order, which no two rows tie in
 * @param indexed whether an index holds the rows in that order
 * @param orderIndex that index's keys, unless it is the primary key
 * @param after the values of the keys in the last row of the page before
 */
public record CheckedQuery(
    QueryRequest request,
    AuthorizedProjection projection,
    Criterion criterion,
    List<OutputColumn> grouped,
    Optional<LocalDate> agedOn,
    Criterion having,
    List<OutputColumn> shown,
    List<Included> includes,
    List<AuthorizedProjection> sources,
    List<SortKey> keys,
    boolean indexed,
    Optional<List<Projection.Order>> orderIndex,
    CursorCodec cursorCodec,
    @Nullable List<Optional<Object>> after) {

  /**
   * An include: the query of its members, whose limit is for each row.
   *
   * @param inCollectionOrder whether its keys are the collection's own {@code sort}
   */
  public record Included(MemberAccess access, CheckedQuery members, boolean inCollectionOrder) {}

  /** The same query from the cursor that one of its pages gave. */
  public CheckedQuery startingAt(String cursor) {
    return new CheckedQuery(
        request.after(cursor),
        projection,
        criterion,
        grouped,
        agedOn,
        having,
        shown,
        includes,
        sources,
        keys,
        indexed,
        orderIndex,
        cursorCodec,
        cursorCodec.read(cursor));
  }

  /** What a page reads of each row: the shown columns, and then the sort keys. */
  public List<OutputColumn> outputs() {
    return Stream.concat(shown.stream(), keys.stream().map(SortKey::output)).toList();
  }

  /** What each row of the answer has. */
  public List<QueryField> describe() {
    return Stream.concat(
            shown.stream().map(OutputColumn::describe),
            includes.stream().map(included -> included.access().describe()))
        .toList();
  }

  /** Whether it reads every live row of the tenant's entity. */
  public boolean isUnfiltered() {
    return criterion.conjuncts().findAny().isEmpty() && projection.visibility().showsAll();
  }

  /** Whether the same rows give the same answer at another time. */
  public boolean isSameAt(Instant now) {
    LocalDate today = LocalDate.ofInstant(now, projection.caller().program().timeZone());
    return agedOn.stream().allMatch(today::equals)
        && sources.stream().allMatch(source -> source.visibility().isSameAt(now));
  }

  public Restrictions restrictions() {
    return Restrictions.of(projection, criterion);
  }

  public int limit() {
    return request.page().limit();
  }
}
