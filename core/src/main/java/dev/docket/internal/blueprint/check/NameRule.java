package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.request.NameRules;
import java.util.Set;
import java.util.regex.Pattern;

/** The syntax of each kind of name. */
enum NameRule {
  /** A name that expressions use. */
  IDENTIFIER("[A-Za-z][A-Za-z0-9_]*", "letters, digits and '_'"),
  /** One segment of a dotted token. */
  SEGMENT("[A-Za-z][A-Za-z0-9_-]*", "letters, digits, '_' and '-'"),
  /** A name that is only passed on, such as an event's. */
  DOTTED("[A-Za-z][A-Za-z0-9_.-]*", "letters, digits, '_', '-' and '.'");

  static final int MAX_LENGTH = 64;

  private static final Set<String> KEYWORDS = Set.of("true", "false", "null", "in");

  @SuppressWarnings("ImmutableEnumChecker") // A Pattern is immutable.
  private final Pattern form;

  private final String characters;

  NameRule(String form, String characters) {
    this.form = Pattern.compile(form);
    this.characters = characters;
  }

  void check(SourceString name, Declaration in) {
    if (name.text().length() > MAX_LENGTH) {
      in.error(name.position(), "A name has at most " + MAX_LENGTH + " characters.");
    } else if (!form.matcher(name.text()).matches()) {
      in.error(
          name.position(),
          "The name %s must start with a letter and hold only %s."
              .formatted(name.quoted(), characters));
    } else if (this == IDENTIFIER && KEYWORDS.contains(name.text())) {
      in.error(name.position(), "The name " + name.quoted() + " is reserved in expressions.");
    }
  }

  /** Checks a name that may be any short text, such as a role or a payload's key. */
  static void checkFreeForm(SourceString name, Declaration in) {
    if (!NameRules.isValid(name.text(), FieldValues.MAX_ID_LENGTH)) {
      in.error(name.position(), "This name " + NameRules.rule(FieldValues.MAX_ID_LENGTH) + ".");
    }
  }
}
