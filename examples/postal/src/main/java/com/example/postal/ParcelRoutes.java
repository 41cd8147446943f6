package com.example.postal;

import java.util.List;
import java.util.UUID;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Orders a parcel, and shows what has become of one. */
@RestController
record ParcelRoutes(CommandGateway commands, EventStore events) {
  @PostMapping("/parcels")
  String order(@RequestParam String book, @RequestParam String card) {
    return commands.sendAndWait(new Parcel.Order(UUID.randomUUID().toString(), book, card));
  }

  @GetMapping("/parcels/{parcel}")
  List<String> history(@PathVariable String parcel) {
    return events
        .readEvents(parcel)
        .asStream()
        .map(event -> event.getPayload().toString())
        .toList();
  }
}
