blueprint: lending
roles: [librarian]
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
        projections:
          list: {roles: [librarian], fields: [title, state]}
