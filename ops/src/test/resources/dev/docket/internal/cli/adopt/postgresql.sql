create schema other;
create table other.country (code text primary key);
create type mood as enum ('sad', 'no', '1');
create domain percent as int check (value between 0 and 100);
create table odd (
  id uuid primary key,
  mood mood default 'no',
  share percent,
  price money,
  open numeric,
  nan numeric(5, 2),
  until date,
  tags text[],
  doc jsonb default '{}',
  email text,
  country text references other.country,
  twice int generated always as (share * 2) stored,
  low int default 0 check (low > 0));
create unique index on odd (lower(email));
create unique index on odd (price) include (open);
create table "Товары" ("Цена" int);
create unique index some_doc on odd (doc) where share > 1;
create table reading (day date, n int, primary key (day, n)) partition by range (day);
create table reading_all partition of reading default;
create table note (id serial primary key, day date, n int, odd_id uuid,
  foreign key (day, n) references reading);
insert into odd (id, price, open, nan, until, low)
  values (gen_random_uuid(), 1234.5, 0.12345678, 'NaN', 'infinity', 1);
insert into note (odd_id) values (gen_random_uuid());
alter table note add foreign key (odd_id) references odd not valid;
