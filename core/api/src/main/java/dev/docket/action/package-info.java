/** The action protocol as callers see it: requests, records, plans and explanations. */
@NullMarked
package dev.docket.action;

import org.jspecify.annotations.NullMarked;
