-- The bytes of files, in parts. Like evidence, they cannot be made again from the log.
create table if not exists docket_file (
  tenant  ${text} not null,
  sha256  ${text} not null,
  part    integer not null,
  content ${blob} not null,
  primary key (tenant, sha256, part)
);
${fileStorage}
