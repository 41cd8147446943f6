package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.check.PayloadShape.Items;
import dev.docket.internal.blueprint.check.PayloadShape.Leaf;
import dev.docket.internal.blueprint.check.PayloadShape.Members;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.link.TemplateSource;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.template.Template;
import dev.docket.link.Installed;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks one effect's template against its payload: each name that the template reads is there, and
 * each key of the payload is read by the template or the adapter.
 */
final class TemplateChecks {
  private static final String INSTANCE_HINT =
      " An instance is sent as its id. Send its fields, as in self.lines.map(l, {'amount': l.amount}).";

  private final Map<String, TemplateSource> sources;
  private final EffectDeclaration effect;
  private final Members payload;
  private final Deque<PayloadShape> scopes = new ArrayDeque<>();
  private final Set<String> readKeys = new HashSet<>();
  private final Set<String> visited = new HashSet<>();

  TemplateChecks(Map<String, TemplateSource> sources, EffectDeclaration effect, Members payload) {
    this.sources = sources;
    this.effect = effect;
    this.payload = payload;
    scopes.push(payload);
  }

  /** Returns the names of the template and its partials. */
  Set<String> run(Template template, Declaration declared, Installed.EffectAdapter adapter) {
    check(template, template.nodes());
    checkKeys(declared, adapter);
    return visited;
  }

  private void checkKeys(Declaration declared, Installed.EffectAdapter adapter) {
    readKeys.addAll(adapter.requiredPayload());
    readKeys.addAll(requireNonNullElse(adapter.allowedPayload(), effect.payload().keySet()));
    for (SourceNode.Entry entry : declared.entries("payload")) {
      if (!readKeys.contains(entry.key())) {
        declared.error(
            entry.position(),
            "Neither the template nor %s reads '%s'.".formatted(effect.adapter(), entry.key()),
            Spelling.nearest(entry.key(), readKeys));
      }
    }
  }

  private void check(Template template, List<Template.Node> nodes) {
    TemplateSource source = requireNonNull(sources.get(template.name()));
    visited.add(template.name());
    for (Template.Node node : nodes) {
      if (node instanceof Template.Value value) {
        if (!(find(value.path(), source, value.offset()) instanceof Leaf)) {
          String message = "In %s this is a list or a map, which only a section can show.";
          source.error(value.offset(), message.formatted(effect.token()), null);
        }
      } else if (node instanceof Template.Section section) {
        PayloadShape shape = find(section.path(), source, section.offset());
        scopes.push(
            section.inverted()
                ? scopes.element()
                : shape instanceof Items items ? items.item() : shape);
        check(template, section.body());
        scopes.pop();
      } else if (node instanceof Template.Partial partial) {
        check(partial.template(), partial.template().nodes());
      }
    }
  }

  private PayloadShape find(List<String> path, TemplateSource source, int offset) {
    if (path.isEmpty()) {
      return scopes.element();
    }
    PayloadShape shape = scopeOf(path.get(0));
    for (int step = 0; step < path.size() && !isOpen(shape); step++) {
      PayloadShape member = membersOf(shape).get(path.get(step));
      if (member == null) {
        Collection<PayloadShape> searched = step == 0 ? scopes : List.of(shape);
        List<String> names =
            searched.stream().flatMap(each -> membersOf(each).keySet().stream()).toList();
        String nearest = Spelling.nearest(path.get(step), names);
        String message =
            "The payload of %s has no '%s'.%s"
                .formatted(
                    effect.token(),
                    String.join(".", path.subList(0, step + 1)),
                    searched.contains(Leaf.INSTANCE) ? INSTANCE_HINT : "");
        source.error(offset, message, nearest);
        readKeys.addAll(payload.byName().keySet()); // One mistake gives one error.
        return Leaf.UNKNOWN;
      }
      shape = member;
    }
    return shape;
  }

  /** The innermost scope that may have the name, or else the payload. */
  @SuppressWarnings("ReferenceEquality")
  private PayloadShape scopeOf(String name) {
    PayloadShape scope =
        scopes.stream()
            .filter(each -> isOpen(each) || membersOf(each).containsKey(name))
            .findFirst()
            .orElse(payload);
    if (scope == payload || isOpen(scope)) {
      readKeys.add(name);
    }
    return scope;
  }

  private static boolean isOpen(PayloadShape shape) {
    return shape == Leaf.UNKNOWN || shape == Leaf.NOTHING;
  }

  private static Map<String, PayloadShape> membersOf(PayloadShape shape) {
    return shape instanceof Members members ? members.byName() : Map.of();
  }
}
