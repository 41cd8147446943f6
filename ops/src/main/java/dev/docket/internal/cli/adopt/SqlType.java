package dev.docket.internal.cli.adopt;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kinds of column, each with the type of field that it becomes if its values fit. */
enum SqlType {
  BOOLEAN("boolean", "bool,boolean"),
  INTEGER("integer", "int2,int4,int8,tinyint,smallint,integer,bigint"),
  DECIMAL("decimal", "numeric,money"),
  FLOAT("decimal", "float4,float8,real,double precision,decfloat"),
  DATE("date", "date"),
  TIMESTAMP("timestamp", "timestamptz,timestamp with time zone"),
  LOCAL_TIMESTAMP("timestamp", "timestamp"),
  ENUM("string", "enum"),
  TEXT("string", "text,varchar,name,character varying,character large object"),
  PADDED_TEXT("string", "bpchar,character"),
  CASELESS_TEXT("string", "citext,varchar_ignorecase"),
  UUID("string", "uuid"),
  BINARY("string", "bytea,binary,binary varying,binary large object,java_object"),
  OTHER("string", "");

  /** The exponent is bounded, since a number is written out in full. */
  private static final Pattern NUMBER = Pattern.compile("-?[0-9.]+([eE][+-]?[0-9]{1,3})?");

  private static final Map<String, SqlType> BY_NAME = new HashMap<>();

  static {
    for (SqlType type : values()) {
      Pattern.compile(",").splitAsStream(type.names).forEach(name -> BY_NAME.put(name, type));
    }
  }

  final String fieldType;
  private final String names;

  SqlType(String fieldType, String names) {
    this.fieldType = fieldType;
    this.names = names;
  }

  static SqlType named(String name) {
    return BY_NAME.getOrDefault(name, OTHER);
  }

  boolean isNumber() {
    return this == INTEGER || this == DECIMAL || this == FLOAT;
  }

  /**
   * A value in its wire form. One that has none, such as {@code NaN} or {@code infinity}, is as the
   * database writes it.
   */
  @Nullable String read(ResultSet row, int column, ZoneId zone) throws SQLException {
    if (this == BINARY) {
      byte[] bytes = row.getBytes(column);
      return bytes == null ? null : Base64.getEncoder().encodeToString(bytes);
    }
    String text = row.getString(column);
    if (text == null || text.endsWith("infinity") || text.endsWith(" BC")) {
      return text;
    }
    return switch (this) {
      case BOOLEAN -> Boolean.toString(row.getBoolean(column));
      case DECIMAL, FLOAT ->
          NUMBER.matcher(text).matches() ? new BigDecimal(text).toPlainString() : text;
      case DATE -> requireNonNull(row.getObject(column, LocalDate.class)).toString();
      case TIMESTAMP -> write(row.getObject(column, OffsetDateTime.class).toInstant());
      case LOCAL_TIMESTAMP ->
          write(row.getObject(column, LocalDateTime.class).atZone(zone).toInstant());
      case PADDED_TEXT -> withoutPadding(text);
      default -> text;
    };
  }

  private static String write(Instant instant) {
    return instant.truncatedTo(ChronoUnit.MICROS).toString();
  }

  private static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
