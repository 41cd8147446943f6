# A module that joins the clinic in the tests of moves, for what the clinic does not use.
modules:
  desk:
    schedules:
      nightly: {cron: "0 0 * * *", action: book.dust, where: self.price > 5, missed: all}
    entities:
      shelf:
        facets:
          identity:
            fields:
              books: {type: collection, of: book, by: shelf}
              worth: {type: decimal, scale: 2, sum: books.price}
            actions:
              create: {roles: [receptionist]}
        projections:
          list: {roles: [receptionist], fields: [worth], history: true}
      reader:
        facets:
          identity:
            fields:
              name: {type: string, required: true, personal: true}
              photo: {type: file, personal: true}
            actions:
              create:
                roles: [receptionist]
                effects:
                  welcome: {adapter: realtime@1, delay: PT1H, payload: {name: self.name}}
              update: {roles: [receptionist]}
              erase: {roles: [receptionist]}
        projections:
          list: {roles: [receptionist], fields: [name, photo], history: true}
      book:
        facets:
          identity:
            fields:
              title: {type: string, required: true, unique: caseInsensitive}
              serial: {type: integer, initial: next('book')}
              price: {type: decimal, scale: 2, required: true}
              gross: {type: decimal, scale: 2, restate: true, derive: self.price * 2}
              shelf: {type: ref, to: shelf, required: true}
            actions:
              create: {roles: [receptionist]}
              update: {roles: [receptionist]}
              delete: {roles: [receptionist]}
          loan:
            fields:
              state: {type: enum, choices: [in, out, late], default: in}
              dusted: {type: integer, default: 0}
            lifecycle: state
            actions:
              lend:
                roles: [receptionist]
                from: [in]
                to: out
                evidence: {slip: {mediaTypes: [text/plain]}}
                emit: {Lent: {book: self.id}}
                effects:
                  due: {adapter: action@1, delay: PT1H, while: self.state == 'out', send: {action: lapse, id: self.id}}
                  notice: {adapter: courier@1, payload: {book: self.id}}
                  news: {adapter: realtime@1, payload: {book: self.id}}
              giveBack: {roles: [receptionist], from: [out, late], to: in}
              lapse: {roles: ["docket:system"], from: [out], to: late}
              dust: {roles: ["docket:system"], set: {dusted: self.dusted + 1}}
        projections:
          list: {roles: [receptionist], fields: [title, serial, price, gross, shelf, state, dusted], history: true}
