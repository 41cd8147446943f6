/**
 * Settings and limits for the standalone server's Tomcat. An embedding application's web server is
 * never changed.
 */
@NullMarked
package dev.docket.internal.web.tomcat;

import org.jspecify.annotations.NullMarked;
