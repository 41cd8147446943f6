package dev.docket.internal.remote;

import dev.docket.api.Request;
import dev.docket.error.ErrorCode;
import dev.docket.file.FetchFile;
import dev.docket.file.UploadFile;
import dev.docket.internal.bus.AnswerTypes;
import dev.docket.query.QueryRecord;
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;

/** Answers any request from the server. Only those that hold a stream have code of their own. */
public record RemoteRequests(HttpTransport transport) {
  /** {@code defaultKey} is for a command that takes an idempotency key and has none. */
  @SuppressWarnings("unchecked") // Each branch gives its request's type of answer.
  public <R> R send(Request<R> request, String defaultKey, Deadline deadline) {
    Endpoint endpoint = Endpoints.of(request);
    if (request.actor() == null) {
      throw ErrorCode.UNAUTHENTICATED.refusal("The request has no actor.");
    }
    if (request instanceof UploadFile upload) {
      return (R) RemoteUpload.send(transport, endpoint, upload, deadline);
    }
    if (request instanceof FetchFile fetch) {
      return (R) RemoteFile.fetch(transport, endpoint, fetch, deadline);
    }
    HttpCall call = endpoint.call(request, defaultKey);
    if (request instanceof WatchQuery watch) {
      QueryRecord first = send(new RunQuery(watch.actor(), watch.request()), defaultKey, deadline);
      return (R) new WatchQuery.Opened(first, new RemoteLiveQuery(transport, call, first));
    }
    Class<R> type = (Class<R>) AnswerTypes.of(request.getClass());
    return transport.send(
        call,
        deadline,
        response ->
            endpoint.form() == Endpoint.Form.RPC
                ? Responses.rpcResult(response, deadline, type)
                : Responses.answer(response, deadline, type));
  }
}
