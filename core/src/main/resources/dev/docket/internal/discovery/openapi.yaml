# The parameters and schemas that no record gives. FixedRoutes and OpenApiWriter add the rest.
openapi: 3.1.0
info: {title: Docket, version: none}
security: [{token: []}]
paths: {}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, bearerFormat: JWT}

  responses:
    Failure:
      description: A refusal or a fault. A refused action's answer holds the rest of its record too.
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}

  parameters:
    id: {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/Id"}}
    generation: {name: generation, in: path, required: true, schema: {type: integer}}
    tenantName: {name: name, in: query, required: true, schema: {type: string}}
    newId:
      name: id
      in: query
      description: The new instance's id. Docket makes one if it is left out.
      schema: {$ref: "#/components/schemas/Id"}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: A retry with the same key gets the first record and repeats nothing.
      schema: {type: string}
    ifMatch:
      name: If-Match
      in: header
      description: The version that the instance must have.
      schema: {type: string}
    lastEventId:
      name: Last-Event-ID
      in: header
      description: The id of the event after which to go on.
      schema: {type: string}
    filter:
      name: filter
      in: query
      description: A Filter, as JSON text.
      schema:
        type: string
        contentMediaType: application/json
        contentSchema: {$ref: "#/components/schemas/Filter"}
    search:
      name: search
      in: query
      description: Free text, matched whatever its case.
      schema: {type: string}
    sort:
      name: sort
      in: query
      description: Fields, separated by commas. A leading minus sign descends.
      schema: {type: string}
    limit: {name: limit, in: query, schema: {type: integer}}
    countUpTo:
      name: countUpTo
      in: query
      description: The answer's total stops at this number.
      schema: {type: integer}
    after:
      name: after
      in: query
      description: The last page's next.
      schema: {type: string}

  schemas:
    Id: {type: string, minLength: 1, maxLength: 128}
    Scalar: {type: [string, number, boolean, "null"]}
    Failure:
      type: object
      required: [error]
      properties:
        error: {$ref: "#/components/schemas/Problem"}
        recordId: {type: string}
    Attachment:
      type: object
      required: [mediaType, base64]
      properties:
        mediaType: {type: string}
        base64: {type: string, contentEncoding: base64}
    File:
      type: object
      required: [name, mediaType, bytes, sha256]
      properties:
        name: {type: string}
        mediaType: {type: string}
        bytes: {type: integer, format: int64}
        sha256: {type: string}
    ActionCommand: {type: object}
    ActionRequest:
      type: object
      required: [commands]
      properties:
        commands: {type: array, minItems: 1, items: {$ref: "#/components/schemas/ActionCommand"}}
        source: {type: string}
        idempotencyKey: {type: string}
        atomicity: {type: string, enum: [request, command], description: By default request.}
        resume: {type: boolean}
        lineage:
          type: object
          properties: {correlationId: {type: string}, causationId: {type: string}, traceparent: {type: string}}
        budget:
          type: object
          properties: {timeoutMs: {type: integer}, maxWrites: {type: integer}}
    Filter:
      description: One of and, or and not, a comparison of a field, or any with a projection and a filter.
      type: object
      properties:
        and: {type: array, items: {$ref: "#/components/schemas/Filter"}}
        or: {type: array, items: {$ref: "#/components/schemas/Filter"}}
        not: {$ref: "#/components/schemas/Filter"}
        any: {type: string}
        projection: {type: string}
        filter: {$ref: "#/components/schemas/Filter"}
        field: {type: string}
        op: {type: string} # Its enum is filled in from Operator.
        value:
          oneOf:
            - {$ref: "#/components/schemas/Scalar"}
            - {type: array, items: {$ref: "#/components/schemas/Scalar"}}
    Sort:
      type: object
      required: [field]
      properties: {field: {type: string}, dir: {type: string, enum: [asc, desc]}}
    Include:
      description: Puts the rows and total of a collection's members under its name in each row.
      type: object
      required: [collection, projection]
      properties:
        collection: {type: string}
        projection: {type: string}
        select: {type: array, items: {type: string}}
        filter: {$ref: "#/components/schemas/Filter"}
        sort: {type: array, items: {$ref: "#/components/schemas/Sort"}}
        limit: {type: integer}
        include: {type: array, items: {$ref: "#/components/schemas/Include"}}
    QueryRequest:
      type: object
      required: [entity, projection]
      properties:
        entity: {type: string}
        projection: {type: string}
        select: {type: array, items: {type: string}}
        search: {type: string}
        filter: {$ref: "#/components/schemas/Filter"}
        sort: {type: array, items: {$ref: "#/components/schemas/Sort"}}
        include: {type: array, items: {$ref: "#/components/schemas/Include"}}
        group:
          type: object
          properties:
            by:
              type: array
              items:
                oneOf:
                  - {type: string}
                  - type: object
                    required: [field]
                    properties:
                      field: {type: string}
                      bucket: {type: string, enum: [day, week, month, quarter, year]}
                      bounds: {type: array, items: {oneOf: [{type: string}, {type: number}]}}
                      as: {type: string}
            having: {$ref: "#/components/schemas/Filter"}
            aggregates:
              type: array
              items:
                type: object
                required: [fn]
                properties:
                  fn: {type: string, enum: [count, countDistinct, sum, min, max, avg]}
                  field: {type: string}
                  as: {type: string}
                  filter: {$ref: "#/components/schemas/Filter"}
        page:
          type: object
          properties: {limit: {type: integer}, after: {type: string}, countUpTo: {type: integer}}
        asOf:
          type: object
          properties:
            position: {type: integer, format: int64}
            time: {type: string, format: date-time}
    BulkRequest:
      type: object
      required: [action, projection]
      properties:
        action: {type: string}
        payload: {type: object, additionalProperties: true}
        projection: {type: string, description: Of the action's entity.}
        filter: {$ref: "#/components/schemas/Filter"}
        search: {type: string}
        idempotencyKey: {type: string}
        resume: {type: boolean}
    CapabilitiesRequest:
      type: object
      properties: {entity: {type: string}, id: {$ref: "#/components/schemas/Id"}}
    OriginsRequest:
      type: object
      required: [entity, ids, file]
      properties:
        entity: {type: string}
        ids: {type: array, items: {$ref: "#/components/schemas/Id"}}
        file: {type: string}
    ReplayRequest:
      type: object
      properties:
        records: {type: array, items: {type: string}, description: By default all.}
        blueprint:
          description: A program to decide them under, as JSON or YAML text.
          oneOf: [{type: string}, {type: object, additionalProperties: true}]
    VerifyRequest:
      type: object
      properties:
        checkpoint: {$ref: "#/components/schemas/Checkpoint"}
        publicKey: {type: string}
    MoveRequest:
      type: object
      required: [tenant, to]
      properties:
        tenant: {type: string}
        to: {type: string}
    RebuildRequest:
      type: object
      required: [projections]
      properties:
        projections: {type: array, items: {type: string}}
    RemovalRequest:
      type: object
      required: [tenant]
      properties:
        tenant: {type: string}
    InboundBody:
      description: The sender's message, with its signature in the headers.
    InboundResult:
      type: object
      required: [result]
      properties:
        result: {type: string, enum: [committed, repeated, skipped]}
    Health:
      type: object
      required: [ok, store, writer]
      properties:
        ok: {type: boolean}
        store: {type: boolean}
        writer: {type: boolean}
        rewind:
          type: object
          required: [knownPosition, foundPosition]
          properties:
            knownPosition: {type: integer, format: int64}
            foundPosition: {type: integer, format: int64}
    RpcRequest:
      type: object
      required: [jsonrpc, method]
      properties:
        jsonrpc: {type: string, enum: ["2.0"]}
        id: {type: [string, integer]}
        method: {type: string}
        params: {type: object, additionalProperties: true}
    RpcResponse:
      type: object
      required: [jsonrpc]
      properties:
        jsonrpc: {type: string, enum: ["2.0"]}
        id: {type: [string, integer, "null"]}
        result: {type: object, additionalProperties: true}
        error:
          type: object
          required: [code, message]
          properties: {code: {type: integer}, message: {type: string}, data: {}}
