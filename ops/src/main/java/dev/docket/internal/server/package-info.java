/** The standalone server: Tomcat and Docket, with nothing else of Spring Boot. */
@NullMarked
package dev.docket.internal.server;

import org.jspecify.annotations.NullMarked;
