blueprint: lending
roles: [librarian, postal]
modules:
  desk:
    entities:
      book:
        title: title
        facets:
          identity:
            fields:
              title: {type: string, required: true}
            actions:
              create: {roles: [librarian]}
          loan:
            fields:
              state: {type: enum, choices: [shelved, lent], default: shelved}
            lifecycle: state
            actions:
              lend:
                roles: [librarian]
                from: [shelved]
                to: lent
                input:
                  card: {type: string, required: true}
                emit:
                  BookLent: {card: input.card}
              post:
                roles: [postal]
                from: [shelved]
                to: lent
                input:
                  card: {type: string, required: true}
                  parcel: {type: string, required: true}
                emit:
                  BookLent: {card: input.card}
                  BookPacked: {parcel: input.parcel, title: self.title}
        projections:
          list: {roles: [librarian], fields: [title, state]}
