package dev.docket.internal.projection.table;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.sql.BulkWrite;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * How a column stores values. Dates are days and timestamps are microseconds since 1970, so that no
 * driver's calendar or time zone affects them.
 */
public enum ColumnType {
  TEXT,
  INTEGER,
  DECIMAL,
  BOOLEAN,
  DATE,
  TIMESTAMP,
  DIGEST;

  public static ColumnType of(FieldType type) {
    if (type instanceof FieldType.Plain plain) {
      return switch (plain) {
        case BOOLEAN -> BOOLEAN;
        case DATE -> DATE;
        case TIMESTAMP -> TIMESTAMP;
      };
    }
    if (type instanceof FieldType.Whole) {
      return INTEGER;
    }
    return type instanceof FieldType.Decimal ? DECIMAL : TEXT;
  }

  /** A field's value as the database takes it. */
  public static Object encode(Object value, SQLDialect dialect) {
    if (value instanceof String text) {
      return StoredText.encode(text, dialect);
    }
    if (value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    return value instanceof Instant instant ? LogEntry.micros(instant) : value;
  }

  /** The field's value that the database returned. */
  public static @Nullable Object decode(FieldType type, @Nullable Object held, SQLDialect dialect) {
    if (held == null) {
      return null;
    }
    if (type instanceof FieldType.Decimal decimal) {
      return ((BigDecimal) held).setScale(decimal.scale());
    }
    return switch (of(type)) {
      case TEXT -> StoredText.decode((String) held, dialect);
      case DATE -> LocalDate.ofEpochDay((Long) held);
      case TIMESTAMP -> Instant.EPOCH.plus((Long) held, ChronoUnit.MICROS);
      case INTEGER, DECIMAL, BOOLEAN, DIGEST -> held;
    };
  }

  String declaration(int scale, SQLDialect dialect) {
    return switch (this) {
      case TEXT -> dialect == SQLDialect.H2 ? "varchar" : "text collate \"C\"";
      case INTEGER, DATE, TIMESTAMP -> "bigint";
      case DECIMAL -> "numeric(" + (FieldValues.MAX_DECIMAL_DIGITS + scale) + ", " + scale + ")";
      case BOOLEAN -> "boolean";
      case DIGEST -> "bytea";
    };
  }

  BulkWrite.SqlType sqlType() {
    return switch (this) {
      case TEXT -> BulkWrite.SqlType.TEXT;
      case INTEGER, DATE, TIMESTAMP -> BulkWrite.SqlType.INTEGER;
      case DECIMAL -> BulkWrite.SqlType.DECIMAL;
      case BOOLEAN -> BulkWrite.SqlType.BOOLEAN;
      case DIGEST -> BulkWrite.SqlType.BYTES;
    };
  }
}
