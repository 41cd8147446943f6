-- The log from format 2 on. The rows of docket_event stay where they are, and blocks follow them.

create table if not exists docket_block (
  position bigint primary key,
  events   integer not null,
  size     integer not null,
  types    ${text} not null,
  link     bytea not null,
  data     bytea not null
);

${blockStorage}
