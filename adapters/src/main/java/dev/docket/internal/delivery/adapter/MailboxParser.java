package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.IDNA;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.UnsupportedEncodingException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses exactly one mailbox, so that a user's text cannot inject a header or a recipient. */
final class MailboxParser {
  private static final int MAX_LENGTH = 998;
  private static final Pattern DOMAIN = Pattern.compile("(?<=@)[^@<> ]+(?=>? *$)");
  private static final Pattern ADDRESS = Pattern.compile("[!-~&&[^@<>,:;\"]]+@[A-Za-z0-9.-]+");

  private MailboxParser() {}

  /** Empty if the text is anything else. An international domain comes back in its ASCII form. */
  static Optional<InternetAddress> parse(String text) {
    if (text.length() > MAX_LENGTH || text.chars().anyMatch(Character::isISOControl)) {
      return Optional.empty();
    }
    try {
      var parsed = new InternetAddress(withAsciiDomain(text), true);
      return parsed.isGroup() || !ADDRESS.matcher(parsed.getAddress()).matches()
          ? Optional.empty()
          : Optional.of(
              new InternetAddress(parsed.getAddress(), parsed.getPersonal(), UTF_8.name()));
    } catch (AddressException | UnsupportedEncodingException malformed) {
      return Optional.empty();
    }
  }

  private static String withAsciiDomain(String text) throws AddressException {
    Matcher domain = DOMAIN.matcher(text);
    if (!domain.find() || US_ASCII.newEncoder().canEncode(domain.group())) {
      return text;
    }
    var ascii = new StringBuilder();
    var info = new IDNA.Info();
    IDNA.getUTS46Instance(
            IDNA.NONTRANSITIONAL_TO_ASCII
                | IDNA.USE_STD3_RULES
                | IDNA.CHECK_BIDI
                | IDNA.CHECK_CONTEXTJ)
        .nameToASCII(domain.group(), ascii, info);
    if (info.hasErrors()) {
      throw new AddressException();
    }
    return text.substring(0, domain.start()) + ascii + text.substring(domain.end());
  }
}
