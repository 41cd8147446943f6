-- The log and its evidence. Every other table can be made again from these two.
-- "if not exists" lets Docket start on a database from which all others, Flyway's too, were dropped.

create table if not exists docket_event (
  position bigint primary key,
  stream   ${text} not null,
  sequence bigint not null,
  type     ${text} not null,
  revision integer not null,
  tenant   ${text} not null,
  time_us  bigint not null,
  metadata bytea not null,
  payload  bytea not null,
  link     bytea not null,
  unique (stream, sequence)
);

create table if not exists docket_evidence (
  tenant  ${text} not null,
  sha256  ${text} not null,
  content ${blob} not null,
  primary key (tenant, sha256)
);
