# A program that the first release deployed, and that a new deployment refuses: once composed, the
# literal is shorter than its field allows.
blueprint: lenient
modules:
  old:
    entities:
      word:
        facets:
          identity:
            fields:
              text: {type: string, minLength: 2}
            actions:
              create: {roles: ["*"]}
              accent: {roles: ["*"], set: {text: "'e\u0301'"}}
