package com.example.postal;

import com.example.lending.Book;
import com.example.lending.Events;
import dev.docket.action.ActionRecord;
import dev.docket.identity.Actor;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.config.ProcessingGroup;
import org.axonframework.modelling.saga.EndSaga;
import org.axonframework.modelling.saga.SagaEventHandler;
import org.axonframework.modelling.saga.SagaLifecycle;
import org.axonframework.modelling.saga.StartSaga;
import org.axonframework.spring.stereotype.Saga;

/** Starts on this service's own event, asks the library, and ends on the library's event. */
@Saga
@ProcessingGroup("parcels")
public class LoanByPost {
  private static final Actor POSTAL = Actor.of("postal-service", "town", "postal");

  /** The key makes it safe to handle the event twice. */
  @StartSaga
  @SagaEventHandler(associationProperty = "parcel")
  void on(Parcel.Ordered order, CommandGateway commands) {
    var post = new Book.Post(order.book(), order.card(), order.parcel());
    ActionRecord loan = commands.sendAndWait(post.by(POSTAL, "parcel/" + order.parcel()));
    if (loan.error() != null) {
      commands.sendAndWait(new Parcel.Cancel(order.parcel(), loan.error().code()));
      SagaLifecycle.end();
    }
  }

  @EndSaga
  @SagaEventHandler(associationProperty = "parcel")
  void on(Events.BookPacked packed, CommandGateway commands) {
    commands.sendAndWait(new Parcel.Send(packed.parcel(), packed.title()));
  }
}
