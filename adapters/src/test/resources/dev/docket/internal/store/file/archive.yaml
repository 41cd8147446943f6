blueprint: archive
roles: [clerk, guest]
modules:
  a:
    entities:
      person:
        facets:
          identity:
            fields:
              name: {type: string, personal: true}
              photo: {type: file, personal: true}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              erase: {roles: [clerk]}
              refuse:
                roles: [clerk]
                input: {photo: {type: file, personal: true}}
                rules: {never: {check: input.photo.bytes < 0}}
              paint:
                roles: [clerk]
                effects:
                  portrait:
                    adapter: webhook@1
                    target: main
                    onSuccess: {action: hang, id: self.id, payload: {photo: result.file}}
              print:
                roles: [clerk]
                effects:
                  card:
                    adapter: webhook@1
                    target: main
                    payload: {name: self.name}
                    onSuccess: {action: hang, id: self.id, payload: {photo: result.file}}
              hang:
                roles: ["docket:system"]
                input: {photo: {type: file, maxBytes: 10}}
                set: {photo: input.photo}
        projections:
          list: {roles: [clerk], fields: [photo], history: true}
      paper:
        facets:
          identity:
            fields:
              title: {type: string}
              locked: {type: boolean, default: false}
              scan: {type: file, mediaTypes: [text/plain, image/*], maxBytes: 1000000}
              copy: {type: file}
              size: {type: integer, derive: "has(self.scan) ? self.scan.bytes : 0"}
              owner: {type: ref, to: person}
              passport: {type: file, personal: owner}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              duplicate: {roles: [clerk], set: {copy: self.scan}, output: {copy: self.copy}}
              keep:
                roles: [clerk, "docket:system"]
                input: {file: {type: file, required: true}}
                rules: {open: {check: "!self.locked"}}
                set: {copy: input.file, title: "input.file.name + ' ' + input.file.mediaType"}
              spread:
                roles: [clerk]
                input: {pages: {type: list, of: {fields: {id: {type: string}, file: {type: file}}}}}
                then:
                  - {action: create, each: input.pages, as: page, id: page.id, payload: {scan: page.file}}
              measure:
                roles: [clerk]
                input: {file: {type: file, required: true}}
                output: {sha256: input.file.sha256}
              later:
                roles: [clerk]
                input: {file: {type: file, required: true}}
                effects:
                  timer:
                    adapter: action@1
                    delay: P30D
                    send: {action: keep, id: self.id, payload: {file: input.file}}
              forgeByThen:
                roles: [clerk]
                input: {sha256: {type: string}}
                then:
                  - action: keep
                    id: self.id
                    payload:
                      file: "[1, {'name': 'a', 'mediaType': 'a/b', 'bytes': 6, 'sha256': input.sha256}][1]"
              forgeBySet:
                roles: [clerk]
                input: {sha256: {type: string}}
                set:
                  copy: "[1, {'name': 'a', 'mediaType': 'a/b', 'bytes': 6, 'sha256': input.sha256}][1]"
              post:
                roles: [clerk]
                input: {sha256: {type: string, default: ""}}
                effects:
                  call:
                    adapter: webhook@1
                    target: main
                    payload:
                      scan: self.scan
                      forged: "{'name': 'a', 'mediaType': 'a/b', 'bytes': 6, 'sha256': input.sha256}"
                    onSuccess: {action: keep, id: self.id, payload: {file: result.file}}
              echo:
                roles: [clerk]
                effects:
                  call:
                    adapter: webhook@1
                    target: main
                    onSuccess: {action: keep, id: self.id, payload: {file: self.scan}}
        projections:
          list: {roles: [clerk], fields: [title, scan, copy, size, passport], history: true}
          owners: {roles: [guest], fields: [owner.photo]}
          titles: {roles: [guest], fields: [title]}
          open: {roles: [guest], fields: [scan], where: "!self.locked && has(self.scan)"}
