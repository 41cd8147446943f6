package dev.docket.spring;

import static java.util.Objects.requireNonNullElse;

import dev.docket.error.StartupException;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.spring.PeerAddressLifecycle;
import dev.docket.internal.token.IdentityProviders;
import dev.docket.internal.web.http.ApplicationUsers;
import dev.docket.internal.web.http.DocketServlet;
import dev.docket.internal.web.route.HealthCheck;
import dev.docket.internal.web.route.LogExporter;
import dev.docket.internal.web.route.MetricsPage;
import dev.docket.internal.web.route.Routes;
import dev.docket.internal.web.tomcat.StandaloneTomcatCustomizer;
import dev.docket.runtime.DocketRuntime;
import java.nio.file.Path;
import java.util.List;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Mounts Docket's routes under {@code docket.http.base-path}, as a servlet of their own. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnBooleanProperty(name = "docket.enabled", matchIfMissing = true)
@ConditionalOnBooleanProperty("docket.http.enabled")
@EnableConfigurationProperties(DocketProperties.class)
public class DocketHttpAutoConfiguration {

  @Bean
  @ConditionalOnMissingBean
  IdentityProvider docketIdentity(DocketProperties properties) {
    return IdentityProviders.create(
        properties.jwt(), Path.of(properties.data()), properties.tenant());
  }

  @Bean
  @ConditionalOnMissingBean
  MetricsPage docketMetricsPage() {
    return MetricsPage.NONE;
  }

  @Bean
  ServletRegistrationBean<DocketServlet> docketServlet(
      DocketProperties properties, ApplicationContext application) {
    String base = properties.http().basePath().replaceFirst("/$", "");
    boolean rootIsFree = application.containsBean(StandaloneTomcatCustomizer.BEAN);
    if (!base.matches("(/[\\w-][\\w.-]*)+") && !(base.isEmpty() && rootIsFree)) {
      throw new StartupException(
          "docket.http.base-path must be a path such as /docket. The root belongs to the application.");
    }
    var registration =
        new ServletRegistrationBean<>(
            new DocketServlet(
                application, Routes.class, () -> dependencies(properties, application)),
            base + "/*");
    registration.setName("docket");
    registration.setLoadOnStartup(1);
    return registration;
  }

  @Bean
  PeerAddressLifecycle docketPeerAddress(
      DocketRuntime docket, DocketProperties properties, Environment environment) {
    return new PeerAddressLifecycle(
        DocketAssembly.of(docket).peers(), environment, properties.http().basePath());
  }

  /**
   * The routes see these, and no bean of the application. They are found when the servlet starts,
   * since it is registered too early for adapters that need JPA.
   */
  private static List<Object> dependencies(
      DocketProperties properties, ApplicationContext application) {
    ApplicationUsers users = application.getBeanProvider(ApplicationUsers.class).getIfAvailable();
    if (users == null && properties.http().springSecurity()) {
      throw new StartupException(
          "docket.http.spring-security needs an application with Spring Security.");
    }
    DocketAssembly docket = DocketAssembly.of(application.getBean(DocketRuntime.class));
    return List.of(
        docket,
        application.getBean(IdentityProvider.class),
        requireNonNullElse(users, ApplicationUsers.NONE),
        application.getBean(MetricsPage.class),
        properties,
        docket.installed(),
        docket.tenantLogs(),
        docket.rateLimits(),
        docket.meters(),
        docket.peers(),
        (HealthCheck) docket::health,
        (LogExporter)
            (actor, tenant, out) -> {
              if (tenant == null) {
                docket.export(actor, out);
              } else {
                docket.exportTenant(actor, tenant, out);
              }
            });
  }
}
