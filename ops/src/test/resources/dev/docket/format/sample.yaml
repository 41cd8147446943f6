# The program of the sample log: every type of field, and every way for an effect to go.
blueprint: sample
roles: [clerk]
modules:
  desk:
    policies:
      vetted: {use: vetting@1}
    schedules:
      yearly: {cron: "0 0 3 3 *", action: book.annotate, where: self.price > 5, payload: {note: string(today)}}
    entities:
      shelf:
        facets:
          identity:
            fields:
              books: {type: collection, of: book, by: shelf}
              worth: {type: decimal, scale: 2, sum: books.price}
            actions:
              create: {roles: [clerk]}
        projections:
          list: {roles: [clerk], fields: [worth], history: true}
      reader:
        facets:
          identity:
            fields:
              name: {type: string, required: true, personal: true}
              photo: {type: file, personal: true}
              card: {type: file}
            actions:
              create:
                roles: [clerk]
                effects:
                  welcome: {adapter: realtime@1, delay: PT1H, payload: {name: self.name}}
              erase: {roles: [clerk]}
      book:
        facets:
          identity:
            fields:
              title: {type: string, required: true, unique: caseInsensitive}
              serial: {type: integer, initial: next('book')}
              price: {type: decimal, scale: 2}
              printed: {type: date}
              seen: {type: timestamp}
              rare: {type: boolean, default: false}
              shelf: {type: ref, to: shelf, required: true}
            actions:
              create:
                roles: [clerk]
                rules:
                  room: {check: "input.shelf.books.filter(b, b.rare).size() < 5"}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
          loan:
            fields:
              state: {type: enum, choices: [in, out, late], default: in}
              note: {type: string}
            lifecycle: state
            actions:
              lend:
                roles: [clerk]
                from: [in]
                to: out
                policies: [vetted]
                evidence: {slip: {mediaTypes: [text/plain]}}
                emit: {Lent: {book: self.id}}
                output: {state: self.state}
                effects:
                  due: {adapter: action@1, delay: PT1H, while: self.state == 'out', send: {action: lapse, id: self.id}}
              giveBack: {roles: [clerk], from: [out, late], to: in}
              lapse: {roles: ["docket:system"], from: [out], to: late}
              appraise:
                roles: [clerk]
                effects:
                  call:
                    adapter: appraiser@1
                    payload: {book: self.id}
                    onSuccess: {action: annotate, id: self.id, payload: {note: string(result.grade)}}
                    onFailure: {action: annotate, id: self.id, payload: {note: failure.code}}
              annotate:
                roles: ["docket:system"]
                input: {note: {type: string}}
                set: {note: input.note}
        projections:
          list: {roles: [clerk], fields: [title, serial, price, printed, seen, rare, shelf, state, note], history: true}
