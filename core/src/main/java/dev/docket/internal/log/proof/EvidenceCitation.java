package dev.docket.internal.log.proof;

import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.CitesEvidence;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** An event's reference to an evidence document or a file. */
public record EvidenceCitation(String tenant, String sha256, boolean isFile) {
  /** A file is stored and exported in parts of this size. Only its last part may be shorter. */
  public static final int FILE_PART_BYTES = 256 << 10;

  /** The stored types of the events that can cite. */
  public static final Set<String> CITING_TYPES =
      LogFormat.CODEC.namesOf(
          LogFormat.CODEC.types().stream().filter(CitesEvidence.class::isAssignableFrom).toList());

  public static List<EvidenceCitation> in(LoggedEvent event) {
    if (!(event.payload() instanceof CitesEvidence citing)) {
      return List.of();
    }
    List<EvidenceCitation> cited = new ArrayList<>();
    citing
        .citedDocuments()
        .forEach(sha256 -> cited.add(new EvidenceCitation(event.tenant(), sha256, false)));
    citing
        .citedFiles()
        .forEach(sha256 -> cited.add(new EvidenceCitation(event.tenant(), sha256, true)));
    return cited.size() < 2 ? cited : cited.stream().distinct().toList();
  }

  /** Most entries hold no digest, and are not decoded. */
  public static List<EvidenceCitation> in(LogEntry entry) {
    return CITING_TYPES.contains(entry.type())
            && !entry.isRemoved()
            && LogFormat.CODEC.mayHaveMember(entry, "sha256", "files")
        ? in(LogFormat.CODEC.decode(entry))
        : List.of();
  }

  /** Reads the content to its end. */
  public boolean matches(InputStream content) throws IOException {
    MessageDigest digest = Sha256.start();
    content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return matches(digest);
  }

  boolean matches(MessageDigest digest) {
    return HexFormat.of().formatHex(digest.digest()).equals(sha256);
  }

  /** What a message calls it. */
  public String noun() {
    return isFile ? "file" : "document";
  }

  String key() {
    return (isFile ? "f" : "d") + sha256 + tenant;
  }
}
