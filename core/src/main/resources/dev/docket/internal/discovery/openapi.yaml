# The routes that every Docket has. The program's routes, and the schemas of answers that are
# records, are added when the document is served.
openapi: 3.1.0
info: {title: Docket, version: none}
security: [{token: []}]
tags:
  - {name: Discovery}
  - {name: Actions}
  - {name: Queries}

paths:
  /health:
    get:
      operationId: health
      tags: [Discovery]
      summary: Whether Docket can serve requests
      security: []
      responses:
        "200": {description: Ready., content: {application/json: {schema: {type: object}}}}
        default: &failure {$ref: "#/components/responses/Failure"}
  /manifest:
    get:
      operationId: manifest
      tags: [Discovery]
      summary: The program's whole catalog
      responses: &manifest
        "200":
          description: The catalog.
          content: {application/json: {schema: {$ref: "#/components/schemas/Manifest"}}}
        default: *failure
  /capabilities:
    post:
      operationId: capabilities
      tags: [Discovery]
      summary: What the caller may use, of the program or on one instance
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                entity: {type: string}
                id: {$ref: "#/components/schemas/Id"}
      responses: *manifest
  /openapi.json:
    get:
      operationId: openapi
      tags: [Discovery]
      summary: This document
      responses:
        "200": {description: OpenAPI 3.1., content: {application/json: {schema: {type: object}}}}
        default: *failure
  /query:
    post:
      operationId: query
      tags: [Queries]
      summary: Read a projection
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/QueryRequest"}}}
      responses:
        "200":
          description: A page of rows or groups.
          content: {application/json: {schema: {$ref: "#/components/schemas/QueryRecord"}}}
        default: *failure
  /actions/plan:
    post:
      operationId: plan
      tags: [Actions]
      summary: List what a request would do, and change no instance
      requestBody: &request
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ActionRequest"}}}
      responses: &planned
        "200":
          description: The verdict, in ok and error.
          content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}
        default: *failure
  /actions/preflight:
    post:
      operationId: preflight
      tags: [Actions]
      summary: Check a request, and change no instance
      requestBody: *request
      responses: *planned
  /actions/execute:
    post:
      operationId: execute
      tags: [Actions]
      summary: Decide a request and commit it
      parameters: [{$ref: "#/components/parameters/idempotencyKey"}]
      requestBody: *request
      responses:
        "200":
          description: Committed.
          content: {application/json: {schema: {$ref: "#/components/schemas/ActionRecord"}}}
        default: *failure
  /actions/records/{recordId}/explain:
    get:
      operationId: explain
      tags: [Actions]
      summary: Why a request came out as it did
      parameters: [{name: recordId, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: The explanation, for the requester or an auditor.
          content: {application/json: {schema: {$ref: "#/components/schemas/RecordExplanation"}}}
        default: *failure
  /actions/records/{recordId}/evidence/{sha256}:
    get:
      operationId: evidence
      tags: [Actions]
      summary: A document that a record captured
      parameters:
        - {name: recordId, in: path, required: true, schema: {type: string}}
        - {name: sha256, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: The document as it was sent., content: {"*/*": {}}}
        default: *failure

components:
  securitySchemes:
    token: {type: http, scheme: bearer, bearerFormat: JWT}

  responses:
    Failure:
      description: A refusal or a fault. A refused action's answer holds the rest of its record too.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {$ref: "#/components/schemas/Problem"}
              recordId: {type: string}

  parameters:
    id: {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/Id"}}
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
      description: The last page's page.next.
      schema: {type: string}

  schemas:
    Id: {type: string, minLength: 1, maxLength: 128}
    Attachment:
      type: object
      required: [mediaType, base64]
      properties:
        mediaType: {type: string}
        base64: {type: string, contentEncoding: base64}
    ActionCommand: {type: object}
    ActionRequest:
      type: object
      required: [commands]
      properties:
        commands: {type: array, minItems: 1, items: {$ref: "#/components/schemas/ActionCommand"}}
        source: {type: string}
        idempotencyKey: {type: string}
        atomicity: {type: string, enum: [request, command], default: request}
        resume: {type: boolean, default: false}
        lineage:
          type: object
          properties: {correlationId: {type: string}, causationId: {type: string}}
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
        value: {}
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
