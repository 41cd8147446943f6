package dev.docket.internal.web.route;

import dev.docket.internal.web.http.MvcConfiguration;
import dev.docket.internal.web.http.ServerCapacity;
import dev.docket.internal.web.stream.EventStreams;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Every controller and web configuration of Docket. Nothing is found by scanning. */
@Configuration(proxyBeanMethods = false)
@Import({
  MvcConfiguration.class,
  ServerCapacity.class,
  EventStreams.class,
  MonitoringRoutes.class,
  ConsoleRoutes.class,
  ClusterRoutes.class,
  ClusterSocketRoute.class,
  DiscoveryRoutes.class,
  McpRoute.class,
  QueryRoute.class,
  QueryExportRoute.class,
  LiveQueryRoute.class,
  ActionRoutes.class,
  EntityRoutes.class,
  ProjectionRoutes.class,
  FileRoutes.class,
  DeploymentRoute.class,
  AuditRoutes.class,
  EffectRoutes.class,
  WebhookRoute.class,
  BulkRoutes.class,
  RealtimeRoute.class,
  DomainEventRoutes.class,
  MaintenanceRoutes.class,
  TenantRoutes.class,
  PeerRoute.class,
})
public final class Routes {}
