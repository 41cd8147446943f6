modules:
  desk:
    policies:
      notBanned: {use: bans@1}
    entities:
      note:
        facets:
          identity:
            fields:
              title: {type: string, required: true}
              author: {type: string}
              scan: {type: file}
            actions:
              create:
                roles: [writer]
                policies: [notBanned]
                set: {author: actor.id}
                emit:
                  Noted: {title: self.title}
        projections:
          list: {roles: [writer], fields: [title, author, scan]}
