package dev.docket.admission;

import dev.docket.api.Request;

/** A request about one of its actor's tenant's clusters. A cluster exists from its first use. */
public interface ClusterRequest<R> extends Request<R> {
  String cluster();
}
