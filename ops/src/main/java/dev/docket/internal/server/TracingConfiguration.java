package dev.docket.internal.server;

import dev.docket.error.StartupException;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Sends the server's spans to an OTLP collector. With no endpoint set, none of it is loaded. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(TracingConfiguration.ENDPOINT)
final class TracingConfiguration {
  static final String ENDPOINT = "docket.tracing.endpoint";
  private static final String PROBABILITY = "docket.tracing.probability";

  /** A bean, so that the last spans are sent when the server closes. */
  @Bean
  SdkTracerProvider tracerProvider(Environment settings) {
    try {
      double probability = Double.parseDouble(settings.getProperty(PROBABILITY, "1"));
      Sampler sampler = Sampler.parentBased(Sampler.traceIdRatioBased(probability));
      var exporter =
          OtlpHttpSpanExporter.builder()
              .setEndpoint(settings.getRequiredProperty(ENDPOINT))
              .build();
      return SdkTracerProvider.builder()
          .setResource(Resource.getDefault().toBuilder().put("service.name", "docket").build())
          .setSampler(sampler)
          .addSpanProcessor(BatchSpanProcessor.builder(exporter).build())
          .build();
    } catch (IllegalArgumentException unusable) {
      // Its message would repeat the address.
      throw new StartupException(
          ENDPOINT + " must be an http or https URL, and " + PROBABILITY + " from 0 to 1.");
    }
  }

  @Bean
  ObservationRegistry observations(SdkTracerProvider provider) {
    Tracer spans = provider.get("dev.docket");
    var tracer = new OtelTracer(spans, new OtelCurrentTraceContext(), event -> {});
    var headers =
        new OtelPropagator(
            ContextPropagators.create(W3CTraceContextPropagator.getInstance()), spans);
    ObservationRegistry registry = ObservationRegistry.create();
    registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler.FirstMatchingCompositeObservationHandler(
                new PropagatingReceiverTracingObservationHandler<>(tracer, headers),
                new PropagatingSenderTracingObservationHandler<>(tracer, headers)));
    return registry;
  }
}
