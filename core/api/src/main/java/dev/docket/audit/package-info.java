/** What an auditor may ask of the log, and the answers. */
@NullMarked
package dev.docket.audit;

import org.jspecify.annotations.NullMarked;
