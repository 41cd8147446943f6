package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionDeclaration.Emit;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Links a program's {@code publish}. Each event that it covers implies an effect with the event's
 * name, condition and fields, so delivery, erasure and replay need know nothing of it.
 */
final class PublicationLinker {
  private final @Nullable Declaration publication;
  private final Set<String> chosen;

  PublicationLinker(Declaration program) {
    publication = program.onlyChild("publish");
    chosen =
        publication == null
            ? Set.of()
            : publication.strings("events").stream()
                .map(SourceString::text)
                .collect(Collectors.toSet());
  }

  /** An action's declared effects, and then those that publish its events. */
  List<EffectDeclaration> addTo(
      List<EffectDeclaration> declared, Declaration action, List<Emit> events) {
    if (publication == null) {
      return declared;
    }
    List<EffectDeclaration> effects = new ArrayList<>(declared);
    for (Emit event : events) {
      if (!publication.has("events") || chosen.contains(event.name())) {
        action.children("effects").stream()
            .filter(effect -> effect.name().equals(event.name()))
            .forEach(
                effect ->
                    effect.error(
                        "'publish' makes an effect of this name, for the event. Rename this one."));
        effects.add(effect(publication, event));
      }
    }
    return List.copyOf(effects);
  }

  private static EffectDeclaration effect(Declaration publication, Emit event) {
    return new EffectDeclaration(
        event.name(),
        event.token(),
        requireNonNullElse(publication.string("adapter"), ""),
        publication.string("target"),
        null,
        event.when(),
        event.fields(),
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
