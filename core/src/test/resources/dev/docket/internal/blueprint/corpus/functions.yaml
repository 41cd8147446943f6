blueprint: functions
roles: [clerk]
config: {rate: {type: decimal, scale: 3, value: 0.175}}
modules:
  lib:
    functions:
      tax: {params: {net: decimal}, returns: {type: decimal, scale: 2}, is: net * config.rate}
      echo: {params: {echo: string}, returns: {type: decimal, scale: 1, required: false}, use: echo@1}
  m:
    functions:
      gross: {params: {bill: {type: ref, to: bill}}, returns: decimal, is: bill.net + lib.tax(bill.net)}
      abs: {params: {n: {type: integer, min: 0}, by: {type: decimal, scale: 1}}, returns: decimal, is: n / by}
      number: {returns: string, is: "'%d-%d'.format([today.year(), next('bill')])"}
      units:
        params: {rows: {type: list, of: {fields: {n: {type: integer, default: 1}}}}}
        returns: integer
        is: rows.map(row, row.n).sum()
    entities:
      bill:
        facets:
          identity:
            fields:
              net: {type: decimal, scale: 2}
              number: {type: string, initial: number()}
              total: {type: decimal, scale: 2, derive: gross(self)}
            actions:
              create: {roles: [clerk]}
              divide:
                roles: [clerk]
                input: {n: {type: integer}, by: {type: decimal, scale: 2}}
                rules: {small: {check: "abs(input.n, input.by) < lib.tax(self.net)"}}
                output: {value: input.n.abs(input.by)}
              count:
                roles: [clerk]
                input: {rows: {type: list, of: {fields: {n: {type: integer}}}}, text: {type: string}}
                output: {units: units(input.rows), echo: "lib.echo(has(input.text) ? input.text : null)"}
