insert into ban (name) values ('mallory');
