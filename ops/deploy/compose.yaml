# One node and its PostgreSQL. See docs/operate/containers.md.
name: docket

services:
  docket:
    image: ${DOCKET_IMAGE:-docket:0.1.0}
    # The image is built here, and a registry's image of the same name would be a stranger's.
    pull_policy: never
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      DOCKET_DB: jdbc:postgresql://postgres/docket
      DOCKET_DB_USER: docket
      DOCKET_DB_PASSWORD: ${DOCKET_DB_PASSWORD:?Choose a password for the database}
      DOCKET_JWT_SECRET: ${DOCKET_JWT_SECRET:?Choose a secret of at least 32 bytes for tokens}
    # Nodes on other machines would need DOCKET_NODE_URL, set to where they reach this port.
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      # The key that signs checkpoints.
      - keys:/data
      # Uploads are spooled here, which would use up the memory limit on a tmpfs.
      - temporary:/tmp
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Compose restarts a process that ends, and only reports one that is unhealthy.
    restart: unless-stopped
    healthcheck:
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /health HTTP/1.0\r\n\r\n' >&3 && head -n 1 <&3 | grep -q ' 200'
      start_period: 30m
      interval: 5s
      timeout: 5s
      retries: 3
    stop_grace_period: 60s
    deploy:
      resources:
        limits: {cpus: "2", memory: 1g}

  postgres:
    image: postgres:15
    user: postgres
    environment:
      POSTGRES_DB: docket
      POSTGRES_USER: docket
      POSTGRES_PASSWORD: ${DOCKET_DB_PASSWORD:?Choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    tmpfs: ["/tmp:mode=1777", "/var/run/postgresql:mode=1777"]
    shm_size: 256m
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the image's first, temporary server listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=docket]
      start_period: 1m
      interval: 5s
    stop_grace_period: 60s
    deploy:
      resources:
        limits: {cpus: "2", memory: 1g}

volumes:
  database:
  keys:
  temporary:
