package dev.docket.bench;

import static dev.docket.bench.CommerceShop.AUDITOR;
import static dev.docket.bench.CommerceShop.CLERK;
import static dev.docket.bench.CommerceShop.anyName;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.admission.GetCluster;
import dev.docket.admission.ListHistory;
import dev.docket.admission.PlanGraph;
import dev.docket.admission.WatchRun;
import dev.docket.api.Query;
import dev.docket.api.Request;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetSubject;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.SearchRecords;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListSchedules;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.deployment.GetDeployment;
import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.GetManifest;
import dev.docket.discovery.GetOpenApi;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.file.FetchFile;
import dev.docket.identity.Actor;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.query.RunQuery;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One line of the survey.
 *
 * @param rows about how many rows, events or declarations the work must touch
 * @param rowsPerSale how many more for each sale in the store
 * @param request a new one for each call, or null if only the command line offers it
 * @param command the command line's arguments, with spaces between them, or null
 */
record SurveyFeature(
    String name,
    Actor actor,
    boolean writes,
    int rows,
    double rowsPerSale,
    Function<SurveyStore, Request<?>> request,
    Function<SurveyStore, String> command) {

  /** A route that no public request has. */
  record Get(Actor actor, String path) implements Query<String> {}

  /** What the others' times are held against, in each interface. */
  static final SurveyFeature LIGHTEST_READ =
      read("One row by its id", 1, s -> list(s, "sales.order", eq("id", s.anyOrder())))
          .or(s -> "query order --where id=" + s.anyOrder());

  static final SurveyFeature LIGHTEST_WRITE =
      write("Change one field", 1, s -> act(s.limit()))
          .or(s -> "act customer.setLimit " + s.shop.anyCustomer() + " limit=2000000");

  static final List<SurveyFeature> ALL =
      List.of(
          LIGHTEST_READ,
          LIGHTEST_WRITE,
          write("Add a customer", 2, s -> act(CommerceShop.newCustomer("n" + s.shop.serial()))),
          write("Quote", 15, s -> act(s.shop.quote("n" + s.shop.serial(), s.shop.anyCustomer()))),
          write("Ship", 40, s -> act(CommerceShop.ship(s.acceptedOrder())))
              .or(s -> "act order.ship " + s.acceptedOrder()),
          read("Plan shipping", 40, s -> new PlanActions(CLERK, shipping(s))),
          read("Preflight shipping", 40, s -> new PreflightActions(CLERK, shipping(s)))
              .or(s -> "act order.ship --preflight " + s.acceptedOrder()),
          read("A page of invoices", 100, s -> list(s, "billing.invoice", "'select': null"))
              .or(s -> "query invoice --limit 50 --count-up-to " + uncached(s)),
          read(
              "Invoices of a customer",
              10,
              s -> list(s, "billing.invoice", eq("customer", s.shop.anyCustomer()))),
          read(
                  "Invoices by an unindexed sum",
                  100,
                  s -> list(s, "billing.invoice", "'sort': [{'field': 'due', 'dir': 'desc'}]"))
              .perSale(1),
          read(
              "Orders with their lines",
              225,
              s ->
                  list(
                      s,
                      "sales.order",
                      "'include': [{'collection': 'lines', 'projection': 'list'}]")),
          read(
                  "Search customers",
                  50,
                  s -> list(s, "customers.customer", "'search': '" + anyName() + "'"))
              .or(s -> "query customer --search " + anyName() + " --count-up-to " + uncached(s)),
          read(
              "Search invoices by customer",
              100,
              s -> list(s, "billing.invoice", "'search': '" + s.shop.anyCustomer() + "'")),
          read("Revenue by month", 0, s -> query(s, "billing.invoice", "revenue", "'select': null"))
              .perSale(1),
          read("Aged receivables", 50, s -> query(s, "billing.invoice", "aged", "'select': null"))
              .perSale(2)
              .or(s -> "query invoice aged --count-up-to " + uncached(s)),
          read(
                  "Invoices as of a position, after a write",
                  100,
                  s ->
                      s.afterAWrite(
                          list(
                              s,
                              "billing.invoice",
                              "'asOf': {'position': " + s.anyIssue().position() + "}")))
              .or(s -> "query invoice --limit 50 --as-of " + s.anyIssue().position()),
          read("All invoices as CSV", 0, null).perSale(2).or(s -> "query invoice --csv"),
          read("Manifest", 100, s -> new GetManifest(CLERK)),
          read("Capabilities", 100, s -> new GetCapabilities(CLERK, null, null)),
          read(
              "Capabilities on an invoice",
              20,
              s -> new GetCapabilities(CLERK, "billing.invoice", s.anyOrder())),
          read("OpenAPI", 300, s -> new GetOpenApi(CLERK)),
          read("A file of the console", 1, s -> new Get(CLERK, "/console/forms/form.js")),
          audit(
                  "Explain a shipment",
                  40,
                  s -> new ExplainRecord(AUDITOR, s.anyShipment().recordId()))
              .or(s -> "explain " + s.anyShipment().recordId()),
          audit(
              "An invoice's timeline",
              15,
              s -> new GetInstanceHistory(AUDITOR, "billing.invoice", s.anyOrder(), null, 50)),
          audit(
              "The newest records, after a write",
              50,
              s -> s.afterAWrite(new SearchRecords(AUDITOR, RecordFilter.ANY, null, 50))),
          audit(
              "Records of an action",
              50,
              s ->
                  new SearchRecords(
                      AUDITOR, RecordFilter.ANY.taking("sales.order.progress.ship"), null, 50)),
          audit("A causal chain", 5, s -> new GetCausalChain(AUDITOR, s.anyIssue().recordId())),
          audit(
                  "A subject's report",
                  200,
                  s ->
                      new GetSubject(AUDITOR, "customers.customer", s.shop.anyCustomer(), null, 50))
              .or(s -> "subject customer " + s.shop.anyCustomer()),
          audit(
              "Replay one record",
              40,
              s -> new ReplayRecords(AUDITOR, List.of(s.anyShipment().recordId()), null, null)),
          audit(
              "Domain events from a time",
              100,
              s -> new ReadDomainEvents(AUDITOR, s.anyShipment().at().toString(), 50)),
          read("A page of effects", 50, s -> new ListEffects(CLERK, null, null, null, 50))
              .or(s -> "effects list --url URL"),
          read(
              "Explain an effect",
              5,
              s -> new ExplainEffect(CLERK, s.anyIssue().effects().get(0).effectId())),
          read(
              "Plan a job",
              250,
              s ->
                  new PlanBulkJob(
                      CLERK,
                      BulkRequest.of("billing.invoice.dunning.chase", "list", Map.of()),
                      null,
                      50)),
          read("List jobs", 1, s -> new ListBulkJobs(CLERK, null, null, 50))
              .or(s -> "jobs list --url URL"),
          read("List schedules", 3, s -> new ListSchedules(CLERK)).or(s -> "schedules --url URL"),
          write("Upload a file", 0, SurveyStore::upload).perSale(0.5),
          read(
                  "Download a file",
                  0,
                  s -> new FetchFile(CLERK, "billing.invoice", "list", "o0", "pdf"))
              .perSale(0.25)
              .or(s -> "download invoice o0 pdf " + s.newFile()),
          read("Plan a graph", 0, s -> new PlanGraph(CLERK, "default", s.newGraph()))
              .perSale(0.05)
              .or(s -> "graph plan --url URL " + s.newGraphFile()),
          write("Apply a graph", 0, SurveyStore::apply)
              .perSale(0.1)
              .or(s -> "graph apply --url URL " + s.newGraphFile()),
          read("Get a cluster", 0, s -> new GetCluster(CLERK, "default", null))
              .perSale(0.05)
              .or(s -> "graph get --url URL"),
          read("Watch a run", 0, s -> new WatchRun(CLERK, "default", null, null)).perSale(0.05),
          read("A cluster's history", 10, s -> new ListHistory(CLERK, "default", 0, 10))
              .perSale(0.5),
          audit("Get the program", 100, s -> new GetDeployment(AUDITOR, null)),
          audit("Take a checkpoint", 1, s -> new TakeCheckpoint(AUDITOR)),
          read("Help", 100, null).or(s -> "--help"),
          read("Check the program", 1_000, null).or(s -> "check " + s.program),
          audit("Export the log", 0, null).perSale(50).or(s -> "export --url URL " + s.newFile()),
          audit("Verify the log", 0, null).perSale(100).or(s -> "verify --url URL"),
          audit("Replay the log", 0, null).perSale(100).or(s -> "replay --url URL"));

  private static SurveyFeature read(
      String name, int rows, Function<SurveyStore, Request<?>> request) {
    return new SurveyFeature(name, CLERK, false, rows, 0, request, null);
  }

  private static SurveyFeature audit(
      String name, int rows, Function<SurveyStore, Request<?>> request) {
    return new SurveyFeature(name, AUDITOR, false, rows, 0, request, null);
  }

  private static SurveyFeature write(
      String name, int rows, Function<SurveyStore, Request<?>> request) {
    return new SurveyFeature(name, CLERK, true, rows, 0, request, null);
  }

  private SurveyFeature or(Function<SurveyStore, String> arguments) {
    return new SurveyFeature(name, actor, writes, rows, rowsPerSale, request, arguments);
  }

  private SurveyFeature perSale(double more) {
    return new SurveyFeature(name, actor, writes, rows, more, request, command);
  }

  private static ExecuteActions act(ActionCommand command) {
    return CommerceShop.execute(List.of(command));
  }

  private static ActionRequest shipping(SurveyStore store) {
    return ActionRequest.of(CommerceShop.ship(store.acceptedOrder()));
  }

  private static RunQuery list(SurveyStore store, String entity, String members) {
    return query(store, entity, "list", members);
  }

  private static RunQuery query(
      SurveyStore store, String entity, String projection, String members) {
    return new RunQuery(
        CLERK,
        CommerceBench.query(entity, projection, members).limit(50).countingUpTo(uncached(store)));
  }

  /** A bound on the total that no earlier query had, so that the cache holds no answer. */
  private static int uncached(SurveyStore store) {
    return 1_000 + store.shop.serial();
  }

  private static String eq(String field, String value) {
    return "'filter': {'field': '%s', 'op': 'eq', 'value': '%s'}".formatted(field, value);
  }
}
