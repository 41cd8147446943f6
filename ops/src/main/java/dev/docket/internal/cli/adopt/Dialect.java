package dev.docket.internal.cli.adopt;

import java.util.List;

/**
 * What JDBC's metadata does not tell, as queries of each database's catalog. Each query takes a
 * schema's name. Those for H2 are in capitals, which work under all its settings for letter case.
 *
 * @param setup starts a read-only snapshot
 * @param tables gives a table's name, and what stands before it in a query for its own rows
 * @param columnType the column of {@code INFORMATION_SCHEMA.COLUMNS} that names a type
 * @param choices gives a table, its column and one choice of the column's enum type, in order
 * @param indexes gives a table and what {@link Table.Index} holds, in a row for each key, in order
 * @param checks gives a table, a check's name and its SQL, the column that {@code VALUE} stands
 *     for, and whether all rows are known to pass
 * @param others gives the kind and the name of each object that a program has no place for
 */
record Dialect(
    List<String> setup,
    String tables,
    String columnType,
    String choices,
    String indexes,
    String checks,
    String others) {

  static final Dialect POSTGRESQL =
      new Dialect(
          List.of(
              "set transaction isolation level repeatable read, read only",
              // Fails a query that would otherwise leave rows out.
              "set local row_security = off",
              "set local idle_in_transaction_session_timeout = 0",
              "set local time zone 'UTC'"),
          """
          select relname, case relkind when 'r' then 'only ' else '' end
          from pg_class join pg_namespace n on n.oid = relnamespace
          where nspname = ? and relkind in ('r', 'p') and not relispartition order by 1""",
          "udt_name",
          """
          select table_name, column_name, enumlabel
          from information_schema.columns
          join pg_namespace n on nspname = udt_schema
          join pg_type t on typnamespace = n.oid and typname = udt_name
          join pg_enum on enumtypid = t.oid
          where table_schema = ? order by enumsortorder""",
          """
          select r.relname, i.relname, indisunique, indpred is not null or not indisvalid,
            pg_get_indexdef(i.oid) like '% NULLS NOT DISTINCT%',
            coalesce(attname::text, pg_get_indexdef(i.oid, k, false))
          from pg_index join pg_class i on i.oid = indexrelid join pg_class r on r.oid = indrelid
          join pg_namespace n on n.oid = r.relnamespace
          cross join generate_series(1, indnkeyatts) k
          left join pg_attribute on attrelid = r.oid and attnum = indkey[k - 1]
          where nspname = ? order by 2, k""",
          """
          select relname, conname, pg_get_expr(conbin, conrelid), attname, convalidated
          from pg_class r join pg_namespace n on n.oid = relnamespace
          cross join lateral (
            select c.*, null::name as attname from pg_constraint c where conrelid = r.oid
            union all
            select c.*, attname from pg_attribute join pg_constraint c on contypid = atttypid
            where attrelid = r.oid) checks
          where nspname = ? and contype = 'c' order by 1, 2, 4""",
          """
          with n as (select oid from pg_namespace where nspname = ?),
          r as (select c.* from pg_class c join n on n.oid = relnamespace),
          owned as (select objid from pg_depend where deptype in ('e', 'i')
                    or (deptype = 'a' and refobjsubid > 0))
          select case relkind when 'S' then 'sequence' when 'f' then 'foreign table' else 'view' end,
            relname::text
          from r where relkind in ('v', 'm', 'f') or (relkind = 'S' and oid not in (table owned))
          union select 'trigger', relname || '.' || tgname
          from pg_trigger join r on r.oid = tgrelid where not tgisinternal and not relispartition
          union select 'routine', proname from pg_proc p join n on n.oid = pronamespace
          where p.oid not in (table owned)
          union select 'row policy', relname || '.' || polname
          from pg_policy join r on r.oid = polrelid
          union select 'exclusion constraint', relname || '.' || conname
          from pg_constraint join r on r.oid = conrelid where contype = 'x'
          union select 'rule', relname || '.' || rulename
          from pg_rewrite join r on r.oid = ev_class where relkind in ('r', 'p')
          union select 'table inheritance', relname
          from pg_inherits join r on r.oid = inhrelid where not relispartition
          order by 1, 2""");

  static final Dialect H2 =
      new Dialect(
          List.of(
              "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SNAPSHOT",
              "SET LAZY_QUERY_EXECUTION TRUE",
              "SET TIME ZONE 'UTC'"),
          """
          SELECT TABLE_NAME, '' FROM INFORMATION_SCHEMA.TABLES
          WHERE TABLE_SCHEMA = ? AND TABLE_TYPE = 'BASE TABLE' AND STORAGE_TYPE <> 'TABLE LINK'
          ORDER BY 1""",
          "DATA_TYPE",
          """
          SELECT TABLE_NAME, COLUMN_NAME, VALUE_NAME
          FROM INFORMATION_SCHEMA.COLUMNS JOIN INFORMATION_SCHEMA.ENUM_VALUES
          ON OBJECT_SCHEMA = TABLE_SCHEMA AND OBJECT_NAME = TABLE_NAME AND OBJECT_TYPE = 'TABLE'
          AND ENUM_IDENTIFIER = DTD_IDENTIFIER
          WHERE TABLE_SCHEMA = ? ORDER BY CAST(VALUE_ORDINAL AS INT)""",
          """
          SELECT I.TABLE_NAME, I.INDEX_NAME, IS_UNIQUE, FALSE, NULLS_DISTINCT = 'NO', COLUMN_NAME
          FROM INFORMATION_SCHEMA.INDEXES I JOIN INFORMATION_SCHEMA.INDEX_COLUMNS C
          ON C.INDEX_SCHEMA = I.INDEX_SCHEMA AND C.INDEX_NAME = I.INDEX_NAME
          WHERE I.TABLE_SCHEMA = ? AND (IS_UNIQUE OR INDEX_TYPE_NAME = 'INDEX')
          ORDER BY 2, ORDINAL_POSITION""",
          """
          SELECT TABLE_NAME, C.CONSTRAINT_NAME, CHECK_CLAUSE, COLUMN_NAME, TRUE
          FROM INFORMATION_SCHEMA.CHECK_CONSTRAINTS C JOIN (
            SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, TABLE_SCHEMA, TABLE_NAME, NULL COLUMN_NAME
            FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS
            UNION ALL
            SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME
            FROM INFORMATION_SCHEMA.DOMAIN_CONSTRAINTS D JOIN INFORMATION_SCHEMA.COLUMNS U
            ON U.DOMAIN_SCHEMA = D.DOMAIN_SCHEMA AND U.DOMAIN_NAME = D.DOMAIN_NAME) T
          ON T.CONSTRAINT_SCHEMA = C.CONSTRAINT_SCHEMA AND T.CONSTRAINT_NAME = C.CONSTRAINT_NAME
          WHERE TABLE_SCHEMA = ? ORDER BY 1, 2, 4""",
          """
          SELECT 'view', TABLE_NAME FROM INFORMATION_SCHEMA.VIEWS WHERE TABLE_SCHEMA = ?1
          UNION SELECT 'linked table', TABLE_NAME FROM INFORMATION_SCHEMA.TABLES
          WHERE TABLE_SCHEMA = ?1 AND STORAGE_TYPE = 'TABLE LINK'
          UNION SELECT 'trigger', TRIGGER_NAME FROM INFORMATION_SCHEMA.TRIGGERS
          WHERE TRIGGER_SCHEMA = ?1
          UNION SELECT 'routine', ROUTINE_NAME FROM INFORMATION_SCHEMA.ROUTINES
          WHERE ROUTINE_SCHEMA = ?1
          UNION SELECT 'sequence', SEQUENCE_NAME FROM INFORMATION_SCHEMA.SEQUENCES
          WHERE SEQUENCE_SCHEMA = ?1
          ORDER BY 1, 2""");

  /** Gives what {@link Table.Column} holds, after the table's name. */
  String columns() {
    return """
        SELECT TABLE_NAME, COLUMN_NAME, LOWER(%s), CHARACTER_MAXIMUM_LENGTH,
          COALESCE(NUMERIC_SCALE, DATETIME_PRECISION, -1), IS_NULLABLE = 'YES', COLUMN_DEFAULT,
          IS_GENERATED = 'ALWAYS' OR IS_IDENTITY = 'YES'
        FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? ORDER BY ORDINAL_POSITION"""
        .formatted(columnType);
  }
}
