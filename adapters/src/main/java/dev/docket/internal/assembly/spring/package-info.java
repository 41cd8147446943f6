/**
 * Docket inside a Spring Boot application. It adds no data source, mapper, event store or
 * transaction manager, so those of the application stay its own.
 */
@NullMarked
package dev.docket.internal.assembly.spring;

import org.jspecify.annotations.NullMarked;
