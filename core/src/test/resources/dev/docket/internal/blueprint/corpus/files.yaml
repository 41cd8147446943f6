blueprint: files
roles: [clerk]
modules:
  a:
    entities:
      paper:
        facets:
          identity:
            fields:
              scan: {type: file, mediaTypes: [image/*], maxBytes: 10}
              copy: {type: file, maxBytes: 5}
              label: {type: string, derive: "has(self.scan) ? self.scan.name + ' ' + self.scan.mediaType : ''"}
            actions:
              create: {roles: [clerk]}
              duplicate:
                roles: [clerk]
                set: {copy: self.scan}
                output: {same: self.copy == self.scan, bytes: self.copy.bytes, sha256: self.copy.sha256}
              pass:
                roles: [clerk]
                then: [{action: create, payload: {scan: self.scan}}]
