package dev.docket.link;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The adapters that a deployment has, which a program is checked against. It travels as JSON.
 *
 * @param effects by {@code name@version}
 * @param policies the registry's policies, each {@code name@version}
 * @param verifiers of inbound webhooks, each {@code name@version}
 * @param functions those written in Java, likewise
 */
public record Installed(
    Map<String, EffectAdapter> effects,
    List<String> policies,
    List<String> verifiers,
    List<String> functions) {
  /** What every Docket has. */
  public static final Installed BUILT_IN =
      new Installed(
          Map.of(
              "webhook@1", new EffectAdapter(true, false, List.of(), null),
              "kafka@1", new EffectAdapter(true, false, List.of(), null),
              "email@1",
                  new EffectAdapter(
                      true,
                      false,
                      List.of("to", "subject"),
                      List.of("text", "cc", "bcc", "replyTo", "attachments"),
                      TemplateUse.OPTIONAL),
              "action@1", new EffectAdapter(false, true, List.of(), List.of()),
              "workflow@1",
                  new EffectAdapter(
                      false,
                      false,
                      List.of("operation", "cluster"),
                      List.of(
                          "graph",
                          "input",
                          "labels",
                          "logLevel",
                          "suspended",
                          "mode",
                          "ifGeneration")),
              "pdf@1",
                  new EffectAdapter(
                      false, false, List.of(), List.of("fileName"), TemplateUse.REQUIRED),
              "realtime@1", new EffectAdapter(false, false, List.of(), null),
              "object@1",
                  new EffectAdapter(true, false, List.of("key", "content"), List.of("mediaType"))),
          List.of(),
          List.of("standardWebhooks@1", "stripe@1", "github@1"),
          List.of());

  public Installed {
    effects = Collections.unmodifiableMap(new TreeMap<>(requireNonNullElse(effects, Map.of())));
    policies = List.copyOf(new TreeSet<>(requireNonNullElse(policies, List.<String>of())));
    verifiers = List.copyOf(new TreeSet<>(requireNonNullElse(verifiers, List.<String>of())));
    functions = List.copyOf(new TreeSet<>(requireNonNullElse(functions, List.<String>of())));
  }

  /** With the built-in verifiers, and no functions. */
  public Installed(Map<String, EffectAdapter> effects, List<String> policies) {
    this(effects, policies, BUILT_IN.verifiers, List.of());
  }

  /** Whether an adapter's effects name a {@code template}, whose HTML it is then given. */
  public enum TemplateUse {
    NONE,
    OPTIONAL,
    REQUIRED
  }

  /**
   * What an effect adapter asks of the declarations that use it.
   *
   * @param takesSend whether it needs {@code send}, which all others refuse
   * @param allowedPayload the keys that it takes beside the required ones, or null for any
   */
  public record EffectAdapter(
      boolean needsTarget,
      boolean takesSend,
      List<String> requiredPayload,
      @JsonSetter(nulls = Nulls.SET) @Nullable List<String> allowedPayload,
      TemplateUse template) {
    public EffectAdapter {
      requiredPayload = List.copyOf(requireNonNullElse(requiredPayload, List.of()));
      allowedPayload = allowedPayload == null ? null : List.copyOf(allowedPayload);
      template = requireNonNullElse(template, TemplateUse.NONE);
    }

    /** For an adapter that takes no template. */
    public EffectAdapter(
        boolean needsTarget,
        boolean takesSend,
        List<String> requiredPayload,
        @Nullable List<String> allowedPayload) {
      this(needsTarget, takesSend, requiredPayload, allowedPayload, TemplateUse.NONE);
    }
  }

  public Installed withEffect(String nameAndVersion, EffectAdapter adapter) {
    Map<String, EffectAdapter> more = new TreeMap<>(effects);
    more.put(nameAndVersion, adapter);
    return new Installed(more, policies, verifiers, functions);
  }

  public Installed withPolicy(String nameAndVersion) {
    return new Installed(
        effects,
        Stream.concat(policies.stream(), Stream.of(nameAndVersion)).toList(),
        verifiers,
        functions);
  }

  public Installed withVerifier(String nameAndVersion) {
    return new Installed(
        effects,
        policies,
        Stream.concat(verifiers.stream(), Stream.of(nameAndVersion)).toList(),
        functions);
  }

  public Installed withFunction(String nameAndVersion) {
    return new Installed(
        effects,
        policies,
        verifiers,
        Stream.concat(functions.stream(), Stream.of(nameAndVersion)).toList());
  }
}
