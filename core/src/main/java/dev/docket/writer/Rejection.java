package dev.docket.writer;

/**
 * Marks an exception with which a handler turns its own command down, having written nothing. Any
 * other exception fails the whole batch, whose commands then run again one by one.
 */
public interface Rejection {}
