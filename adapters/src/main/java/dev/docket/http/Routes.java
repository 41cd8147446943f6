package dev.docket.http;

import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Every controller and web configuration of Docket. Nothing is found by scanning. */
@Configuration(proxyBeanMethods = false)
@Import({
  Mvc.class,
  Capacity.class,
  HealthRoute.class,
  MetricsRoute.class,
  ConsoleRoutes.class,
  ClusterRoutes.class,
  ClusterSocketRoute.class,
  DiscoveryRoutes.class,
  McpRoute.class,
  QueryRoute.class,
  QueryExportRoute.class,
  OriginsRoute.class,
  ActionRoutes.class,
  EntityRoutes.class,
  DeploymentRoute.class,
  AuditRoutes.class,
  EffectRoutes.class,
  MaintenanceRoutes.class,
})
final class Routes {}
