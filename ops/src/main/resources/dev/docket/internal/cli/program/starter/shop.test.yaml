# Each scenario runs on an empty store of its own, after the steps in `given`.
actors:
  mia: [manager]
  cal: [clerk]

given:
  - {as: mia, action: store.product.create, id: tea, payload: {name: Tea, price: 4.50}}
  - {as: cal, action: store.product.stock.receive, id: tea, payload: {quantity: 10}}

scenarios:
  A sale lowers the stock:
    when: {as: cal, action: store.product.stock.sell, id: tea, payload: {quantity: 3}}
    then:
      output: {onHand: 7}
      events: [{name: Sold, payload: {total: 13.50}}]

  Nobody sells more than there is:
    when: {as: cal, action: store.product.stock.sell, id: tea, payload: {quantity: 11}}
    then: {outcome: OUT_OF_STOCK}
