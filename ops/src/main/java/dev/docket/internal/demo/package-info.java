/**
 * The demo: a sample program with some history, on a server that lets a visitor take each role.
 * Nothing here is reachable from {@code serve}.
 */
@NullMarked
package dev.docket.internal.demo;

import org.jspecify.annotations.NullMarked;
