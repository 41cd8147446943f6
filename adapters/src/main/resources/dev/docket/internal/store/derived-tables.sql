-- Tables that follow from the log. They are made at every start if they are missing.

create table if not exists docket_head (
  id            integer primary key check (id = 1),
  format        integer not null,
  position      bigint not null,
  link          bytea not null,
  time_us       bigint not null,
  catalog_epoch bigint not null,
  min_writer    integer not null,
  trails_after  bigint default 0 not null
);

create table if not exists docket_read_model (
  name        ${text} primary key,
  edition     bigint not null,
  shape       ${text} not null,
  table_count integer not null
);

create table if not exists docket_snapshot (
  stream   ${text} primary key,
  sequence bigint not null,
  type     ${text} not null,
  revision integer not null,
  payload  bytea not null
) ${roomForUpdates};

create table if not exists docket_trailing_model (
  name        ${text} primary key,
  edition     bigint not null,
  shape       ${text} not null,
  table_count integer not null,
  position    bigint not null
);

create table if not exists docket_node (
  id         ${text} primary key,
  seen       timestamp with time zone not null,
  format     integer not null,
  public_key ${text} not null,
  address    ${text} not null,
  delivers   boolean not null,
  adapters   ${text} not null
);

create table if not exists docket_lease (
  id   integer primary key check (id = 1),
  node ${text} not null
);
insert into docket_lease (id, node)
  select 1, '00000000-0000-0000-0000-000000000000' where not exists (select 1 from docket_lease);

create table if not exists docket_job (
  id   ${text} primary key,
  seen timestamp with time zone not null,
  job  bytea not null
);
create table if not exists docket_upload (
  tenant     ${text} not null,
  handle     ${text} not null,
  actor      ${text} not null,
  effect     ${text} not null,
  name       ${text} not null,
  media_type ${text} not null,
  bytes      bigint not null,
  sha256     ${text} not null,
  stored     boolean not null,
  used       boolean not null,
  expires_us bigint not null,
  primary key (tenant, handle)
);
create index if not exists docket_upload_owner on docket_upload (tenant, actor, effect, used);
create index if not exists docket_upload_content on docket_upload (tenant, sha256);
create index if not exists docket_upload_expiry on docket_upload (expires_us);
