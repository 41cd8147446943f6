package dev.docket.internal.projection.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.util.List;
import org.jooq.SQLDialect;
import org.junit.jupiter.api.Test;

class EntityTableTest {
  private static final Program PROGRAM = InMemoryNode.link(Program.NONE, DepotModel.PROGRAM);
  private static final Entity ITEM = PROGRAM.blueprint().entity(DepotModel.ITEM);
  private static final EntityTable TABLE = EntityTable.of(PROGRAM, ITEM);
  private static final Row EMPTY =
      new Row(ITEM, "i", 1, 7, false, new Object[ITEM.fields().size()]);

  @Test
  void anUpdateWritesTheVersionAndAllThatFollowsFromTheChangedFieldAlone() {
    Object[] values = EMPTY.values();
    values[ITEM.field("code").slot()] = "X";
    FieldColumns code = TABLE.columnsOf("code");

    assertThat(changed(EMPTY.with(2, values)))
        .containsExactlyInAnyOrder(
            "version",
            code.column(),
            code.foldColumn(),
            code.keyColumn(),
            code.unaccentedColumn(),
            code.composedColumn(),
            TABLE.digestColumn(ITEM.uniqueKeys().get(0)));
    assertThat(changed(EMPTY.with(1, EMPTY.values()))).isEmpty();
    assertThat(changed(Row.tombstone(ITEM, "i", 2, 7))).containsExactly("deleted", "version");
  }

  @Test
  void onlyRefsUniqueFieldsAndDefaultOrdersHaveIndexes() {
    assertThat(TABLE.indexOn("keeper")).isPresent();
    assertThat(TABLE.indexOn("code")).isPresent();
    assertThat(TABLE.indexOn("amount")).isEmpty();
    assertThat(TABLE.indexOn(List.of(new Projection.Order("due", true)))).isPresent();
    assertThat(TABLE.indexOn(List.of(new Projection.Order("due", false)))).isEmpty();
  }

  @Test
  void noNameFromTheProgramReachesItsSql() {
    var version = new ReadModelVersion(1);
    String ddl =
        TABLE.createTable(version, SQLDialect.POSTGRES)
            + TABLE.createIndexes(version, SQLDialect.POSTGRES);

    assertThat(ddl).doesNotContain(ITEM.fields().keySet()).doesNotContain("item", "stock");
  }

  @Test
  void textForH2SortsByCodePointAndComesBackUnchanged() {
    List<String> ascending = List.of("z", "\uD7FF", "\uE000", "\uFFFD", "😀");
    List<String> stored =
        ascending.stream().map(text -> StoredText.encode(text, SQLDialect.H2)).toList();

    assertThat(stored).isSorted();
    assertThat(stored).map(text -> StoredText.decode(text, SQLDialect.H2)).isEqualTo(ascending);
  }

  private static List<String> changed(Row after) {
    return TABLE.columns().stream()
        .filter(column -> column.differs(EMPTY, after))
        .map(TableColumn::name)
        .toList();
  }
}
