/** Requests that upload and read the files which fields hold, with their answers. */
@NullMarked
package dev.docket.file;

import org.jspecify.annotations.NullMarked;
