package dev.docket.internal.log;

import java.util.List;

/** An event that refers to documents or files, which an export holds and a verification checks. */
public interface CitesEvidence {
  /** The documents' SHA-256 digests, in hexadecimal. */
  default List<String> citedDocuments() {
    return List.of();
  }

  /** The files' digests. */
  List<String> citedFiles();
}
