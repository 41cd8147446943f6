package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.docket.action.ActionRecord;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.Cancellable;
import dev.docket.admission.WatchRun;
import dev.docket.api.Command;
import dev.docket.api.Request;
import dev.docket.effect.DomainEvent;
import dev.docket.error.Problem;
import dev.docket.file.FileContent;
import dev.docket.file.UploadFile;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.bus.AnswerTypes;
import dev.docket.internal.json.Json;
import dev.docket.internal.node.forwarding.ForwardedCommand;
import dev.docket.jdbc.Location;
import dev.docket.query.WatchQuery;
import dev.docket.runtime.DocketSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.axonframework.commandhandling.GenericCommandMessage;
import org.axonframework.commandhandling.distributed.AnnotationRoutingStrategy;
import org.axonframework.serialization.Serializer;
import org.axonframework.serialization.jackson3.Jackson3Serializer;
import org.axonframework.serialization.json.JacksonSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.ResolvableType;
import org.springframework.http.converter.json.Jackson2ObjectMapperBuilder;
import tools.jackson.databind.DeserializationFeature;

/** Each request, answer, event and refusal holds only plain types, and arrives as it was sent. */
class EveryMessageTravelsTest {
  /** These hold a stream or a callback, and the manual says that they stay in their process. */
  private static final Set<Class<?>> LOCAL =
      Set.of(
          UploadFile.class,
          FileContent.class,
          WatchQuery.Opened.class,
          WatchRun.Subscription.class,
          Cancellable.class);

  private static final List<Object> MESSAGES = new ArrayList<>();

  @BeforeAll
  static void buildEveryMessage() {
    try (var docket = DocketAssembly.start(DocketSettings.of(Location.memory()))) {
      Stream.concat(docket.requestTypes().stream(), Stream.of(DomainEvent.class, Problem.class))
          .map(ResolvableType::forClass)
          .flatMap(type -> Stream.of(type, type.as(Request.class).getGeneric()))
          .map(ResolvableType::toClass)
          .filter(type -> type != Object.class && type != Void.class && !LOCAL.contains(type))
          .distinct()
          .map(ResolvableType::forClass)
          .forEach(
              type -> Stream.of(SampleMessages.values()).forEach(it -> MESSAGES.add(it.of(type))));
    }
    assertThat(MESSAGES).hasSizeGreaterThan(250);
  }

  @SuppressWarnings("removal") // Boot 3 builds its mapper with it.
  static Stream<Named<Serializer>> serializers() {
    var boot3 =
        Jackson2ObjectMapperBuilder.json()
            .featuresToDisable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
    return Stream.of(
        named("Axon's Jackson 3", Jackson3Serializer.defaultSerializer()),
        named("Axon's Jackson 2", JacksonSerializer.defaultSerializer()),
        named(
            "Axon's Jackson 2 with default typing",
            JacksonSerializer.builder().defaultTyping().build()),
        named("Boot 4", boot4()),
        named("Boot 4 without nulls", boot4("spring.jackson.default-property-inclusion=non_null")),
        named("Boot 3", JacksonSerializer.builder().objectMapper(boot3.build()).build()),
        named(
            "Boot 3 without nulls",
            JacksonSerializer.builder()
                .objectMapper(boot3.serializationInclusion(JsonInclude.Include.NON_NULL).build())
                .build()));
  }

  private static Serializer boot4(String... settings) {
    List<Serializer> built = new ArrayList<>();
    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(JacksonAutoConfiguration.class))
        .withPropertyValues(settings)
        .run(
            context ->
                built.add(
                    Jackson3Serializer.builder()
                        .jsonMapperBuilderCustomizer(
                            mapper ->
                                context
                                    .getBeanProvider(JsonMapperBuilderCustomizer.class)
                                    .orderedStream()
                                    .forEach(it -> it.customize(mapper)))
                        .build()));
    return built.get(0);
  }

  @ParameterizedTest
  @MethodSource("serializers")
  void aMessageArrivesAsItWasSent(Serializer serializer) {
    var softly = new SoftAssertions();
    for (Object message : MESSAGES) {
      softly
          .assertThatCode(
              () -> {
                Object arrived =
                    serializer.deserialize(serializer.serialize(message, byte[].class));
                assertThat(Json.text(arrived)).isEqualTo(Json.text(message));
                // An array is equal only to itself.
                if (!message.toString().contains("[B@")) {
                  assertThat(arrived).isEqualTo(message);
                }
              })
          .as(message.getClass().getName())
          .doesNotThrowAnyException();
    }
    softly.assertAll();
  }

  @Test
  void aForwardedCommandAndItsAnswerArriveAtAnotherNodeAsTheyWereSent() {
    List<Class<?>> types =
        MESSAGES.stream()
            .filter(it -> it instanceof Request<?> request && ForwardedCommand.travels(request))
            .flatMap(it -> Stream.of(it.getClass(), AnswerTypes.of(it.getClass()), Problem.class))
            .toList();
    assertThat(types).contains(ActionRecord.class, ApplyGraph.Result.class);
    for (Object message : MESSAGES.stream().filter(it -> types.contains(it.getClass())).toList()) {
      Object arrived =
          ForwardedCommand.MAPPER
              .readerFor(message.getClass())
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readValue(Json.bytes(message));
      assertThat(arrived).isEqualTo(message);
    }
  }

  @Test
  void aCommandIsRoutedByItsTenant() {
    var routing = AnnotationRoutingStrategy.defaultStrategy();
    assertThat(MESSAGES)
        .filteredOn(Command.class::isInstance)
        .isNotEmpty()
        .allSatisfy(
            command ->
                assertThat(routing.getRoutingKey(GenericCommandMessage.asCommandMessage(command)))
                    .isEqualTo(((Command<?>) command).actor().tenant()));
  }
}
