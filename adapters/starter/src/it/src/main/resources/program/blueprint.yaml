blueprint: notes
roles: [writer]
