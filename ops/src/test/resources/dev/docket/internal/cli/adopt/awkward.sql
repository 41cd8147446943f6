create table "order" (
  id bigint primary key,
  "select" varchar(20) not null,
  "version" int default 3 not null check ("version" between 1 and 9),
  "Größe ""x""" numeric(38, 10),
  status varchar(8) default 'new' not null check (status in ('new', 'paid', 'it''s')),
  placed timestamp,
  seen timestamp with time zone default current_timestamp,
  due date,
  code char(5) unique,
  big bigint,
  ratio double precision,
  raw bytea,
  opens time,
  urgent boolean);
create table line (
  order_id bigint not null references "order" (id) on delete cascade,
  pos int not null,
  primary key (order_id, pos));
create table shipment (
  id int primary key,
  order_id bigint,
  pos int,
  order_code char(5) references "order" (code),
  foreign key (order_id, pos) references line (order_id, pos));
create table team (id int primary key, lead_id int not null);
create table person (
  id int primary key,
  team_id int not null references team (id),
  boss int references person (id));
create table tag (a varchar(200), b varchar(9), primary key (a, b));
create table visit (who varchar(9), n int);
create table gauge (
  id int primary key,
  a int,
  b numeric(5, 2),
  s varchar(9),
  constraint ordered check (not (a > b and s <> 'x')),
  constraint either check (a is not null or length(s) + 1 > 2 or b * 2 in (3, 5)),
  constraint positive check (b > 0),
  constraint shaped check (s not like 'z%'));
create view paid as select id from "order" where status = 'paid';

insert into "order" values
  (1, ' ', 9, 1234567890123456789012345678.0123456789, 'paid', '2020-07-01 09:30:00.123456',
   '2020-07-01 09:30:00+02:00', '1582-10-10', 'ab', 9007199254740993, 0.1, 'abc', '09:30:00', true),
  (2, '=1+1', 1, null, 'it''s', null, null, null, null, null, null, null, null, null);
insert into line values (1, 1), (1, 2), (2, 1);
insert into shipment values (1, 1, 2, 'ab'), (2, 2, null, null);
insert into team values (1, 2);
insert into person values (1, 1, 1), (2, 1, null), (3, 1, 2);
update person set boss = 3 where id = 2;
alter table team add foreign key (lead_id) references person (id);
insert into tag values ('a:b', 'c'), ('a', 'b:c'), (repeat('x', 200), 'c');
insert into visit values ('al', 1), ('al', 1), (null, null);
