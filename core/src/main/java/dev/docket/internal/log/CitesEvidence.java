package dev.docket.internal.log;

import java.util.List;

/** An event that refers to evidence documents, which an export holds and a verification checks. */
public interface CitesEvidence {
  /** The documents' SHA-256 digests, in hexadecimal. */
  List<String> citedDigests();
}
