package dev.docket.internal.log.writer;

/**
 * Marks an exception with which a handler rejects its command before it has written anything. Any
 * other exception fails the whole batch, whose commands then run again one by one.
 */
public interface CommandRejection {}
