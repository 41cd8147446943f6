package dev.docket.internal.projection.table;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Scalars;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * How a column stores values. Dates are days and timestamps are microseconds since 1970, so that no
 * driver's calendar or time zone affects them.
 */
public enum ColumnType {
  TEXT("text", SqlType.TEXT),
  INTEGER("integer", SqlType.INTEGER),
  DECIMAL("decimal", SqlType.DECIMAL),
  BOOLEAN("boolean", SqlType.BOOLEAN),
  DATE("date", SqlType.INTEGER),
  TIMESTAMP("timestamp", SqlType.INTEGER),
  /** Its JSON. It has no order, and SQL tests only whether it is there. */
  FILE("file", SqlType.TEXT),
  /** A {@link StoredList}. */
  LIST("list", SqlType.TEXT),
  DIGEST("digest", SqlType.BYTES);

  private final String shapeName;
  private final SqlType sqlType;

  ColumnType(String shapeName, SqlType sqlType) {
    this.shapeName = shapeName;
    this.sqlType = sqlType;
  }

  public static ColumnType of(FieldType type) {
    if (type instanceof FieldType.Plain plain) {
      return switch (plain) {
        case BOOLEAN -> BOOLEAN;
        case DATE -> DATE;
        case TIMESTAMP -> TIMESTAMP;
      };
    }
    if (type instanceof FieldType.File) {
      return FILE;
    }
    if (type instanceof FieldType.ListOf) {
      return LIST;
    }
    if (type instanceof FieldType.Whole) {
      return INTEGER;
    }
    return type instanceof FieldType.Decimal ? DECIMAL : TEXT;
  }

  /** The type of column that holds such a value. Empty if none does. */
  public static Optional<ColumnType> ofValue(@Nullable Object value) {
    if (value instanceof String) {
      return Optional.of(TEXT);
    }
    if (value instanceof Number) {
      return Optional.of(value instanceof BigDecimal ? DECIMAL : INTEGER);
    }
    if (value instanceof Boolean) {
      return Optional.of(BOOLEAN);
    }
    if (value instanceof LocalDate) {
      return Optional.of(DATE);
    }
    return value instanceof Instant ? Optional.of(TIMESTAMP) : Optional.empty();
  }

  /** A field's value as the database takes it. */
  public static Object encode(Object value, SQLDialect dialect) {
    if (value instanceof String text) {
      return StoredText.encode(text, dialect);
    }
    if (value instanceof FileValue file) {
      return Json.text(file.toJson());
    }
    if (value instanceof List<?> items) {
      return StoredText.encode(StoredList.encode(items), dialect);
    }
    if (value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    return value instanceof Instant instant ? LogEntry.micros(instant) : value;
  }

  /** The field's value that the database returned. */
  public static @Nullable Object decode(
      FieldType type, @Nullable Object stored, SQLDialect dialect) {
    if (stored == null) {
      return null;
    }
    if (type instanceof FieldType.Decimal decimal) {
      return ((BigDecimal) stored).setScale(decimal.scale());
    }
    return switch (of(type)) {
      case TEXT -> StoredText.decode((String) stored, dialect);
      case FILE -> FileValue.read(Json.parse((String) stored));
      case LIST ->
          StoredList.decode(type.itemOrSelf(), StoredText.decode((String) stored, dialect));
      case DATE -> LocalDate.ofEpochDay((Long) stored);
      case TIMESTAMP -> LogEntry.instant((Long) stored);
      case INTEGER, DECIMAL, BOOLEAN, DIGEST -> stored;
    };
  }

  public String declaration(int scale, SQLDialect dialect) {
    return switch (this) {
      case TEXT, FILE, LIST -> dialect == SQLDialect.H2 ? "varchar" : "text collate \"C\"";
      case INTEGER, DATE, TIMESTAMP -> "bigint";
      case DECIMAL -> "numeric(" + (Scalars.MAX_DECIMAL_DIGITS + scale) + ", " + scale + ")";
      case BOOLEAN -> "boolean";
      case DIGEST -> "bytea";
    };
  }

  SqlType sqlType() {
    return sqlType;
  }

  /** Its name in a {@link TableShape}, which must never change. */
  String shapeName() {
    return shapeName;
  }
}
