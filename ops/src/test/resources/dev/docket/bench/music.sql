-- A music shop of 11 tables, with 15,607 generated rows for each unit of :scale.
create table artist (artist_id int primary key, name varchar(120));
create table album (album_id int primary key, title varchar(160) not null, artist_id int not null references artist);
create table genre (genre_id int primary key, name varchar(120));
create table media_type (media_type_id int primary key, name varchar(120));
create table track (
  track_id int primary key, name varchar(200) not null, album_id int references album,
  media_type_id int not null references media_type, genre_id int references genre, composer varchar(220),
  milliseconds int not null, unit_price numeric(10, 2) not null);
create table playlist (playlist_id int primary key, name varchar(120));
create table playlist_track (
  playlist_id int references playlist, track_id int references track, primary key (playlist_id, track_id));
create table employee (
  employee_id int primary key, last_name varchar(20) not null, reports_to int references employee, hire_date timestamp);
create table customer (
  customer_id int primary key, last_name varchar(20) not null, email varchar(60) not null,
  support_rep_id int references employee);
create table invoice (
  invoice_id int primary key, customer_id int not null references customer, invoice_date timestamp not null,
  billing_address varchar(70), total numeric(10, 2) not null);
create table invoice_line (
  invoice_line_id int primary key, invoice_id int not null references invoice, track_id int not null references track,
  unit_price numeric(10, 2) not null, quantity int not null);

insert into artist select i, 'Artist ' || i from generate_series(1, 275 * :scale) s(i);
insert into album select i, 'Album ' || i, 1 + i % (275 * :scale) from generate_series(1, 347 * :scale) s(i);
insert into genre select i, 'Genre ' || i from generate_series(1, 25 * :scale) s(i);
insert into media_type select i, 'Format ' || i from generate_series(1, 5 * :scale) s(i);
insert into track
select i, 'Track ' || i, 1 + i / 11, 1 + i % 5, 1 + i % 25, case when i % 4 > 0 then 'Composer ' || i end, 180000 + i, 0.99
from generate_series(1, 3503 * :scale) s(i);
insert into playlist select i, 'Playlist ' || i from generate_series(1, 18 * :scale) s(i);
insert into playlist_track select 1 + i / 500, 1 + i * 13 % (3503 * :scale) from generate_series(1, 8715 * :scale) s(i);
insert into employee
select i, 'Employee ' || i, nullif(i / 2, 0), timestamp '2020-01-01 00:00:00' from generate_series(1, 8 * :scale) s(i);
insert into customer select i, 'Customer ' || i, i || '@example.com', 1 + i % 8 from generate_series(1, 59 * :scale) s(i);
insert into invoice
select i, 1 + i % (59 * :scale), timestamp '2024-01-01 00:00:00', i || ' High Street', 5.94
from generate_series(1, 412 * :scale) s(i);
insert into invoice_line select i, 1 + i / 6, 1 + i * 7 % (3503 * :scale), 0.99, 1 from generate_series(1, 2240 * :scale) s(i);
