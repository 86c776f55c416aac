# Volno on a Solr of its own. See docs/operations.md.
#
#   cp packaging/config.yaml .    # then list your libraries in it
#   echo "VOLNO_WORKFLOWUPDATE_TOKEN=$(openssl rand -hex 32)" > .env
#   docker compose up -d
#
# `--profile scheduler` adds the job scheduler and the console.
# `--profile postgres` adds those, PostgreSQL and a worker; it needs POSTGRES_PASSWORD in .env.
name: volno

x-environment: &environment
  VOLNO_SOLR_URL: http://solr:8983/solr
  VOLNO_SCHEDULER_DATABASE: ${POSTGRES_PASSWORD:+postgres://volno:${POSTGRES_PASSWORD}@postgres/volno}

x-volno: &volno
  image: volno
  build: .
  pull_policy: build
  init: true
  restart: unless-stopped
  stop_grace_period: 45s
  cap_drop: [ALL]
  volumes:
    - home:/var/lib/volno
    - type: bind
      source: ./config.yaml
      target: /var/lib/volno/config.yaml
      read_only: true
      bind: { create_host_path: false }
  depends_on:
    solr: { condition: service_healthy }

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 60s

services:
  harvester:
    <<: *volno
    command: [harvester]
    environment:
      <<: *environment
      VOLNO_HARVEST_LISTEN: :8082
    ports: ["127.0.0.1:8082:8082"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8082/healthz"]

  updater:
    <<: *volno
    command: [updater]
    environment:
      <<: *environment
      VOLNO_WORKFLOWUPDATE_PORT: "8081"
      VOLNO_WORKFLOWUPDATE_TOKEN: ${VOLNO_WORKFLOWUPDATE_TOKEN:?set it to a long random secret, for example in .env}
    ports: ["127.0.0.1:8081:8081"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8081/healthz"]

  # Creates the three cores before Solr starts, and leaves existing ones alone.
  cores:
    image: volno
    build: .
    pull_policy: build
    user: "8983:8983"
    command: [solr, install, --home, /tmp, --solr-home, /var/solr/data]
    network_mode: none
    volumes: [solr:/var/solr]

  solr:
    image: solr:9.10.1
    restart: unless-stopped
    environment:
      SOLR_HEAP: 2g
    volumes: [solr:/var/solr]
    ports: ["127.0.0.1:8983:8983"]
    depends_on:
      cores: { condition: service_completed_successfully }
    healthcheck:
      <<: *checks
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8983/solr/titles/select?q=*:*&rows=0"]

  scheduler:
    <<: *volno
    profiles: [scheduler, postgres]
    command: [scheduler]
    environment:
      <<: *environment
      VOLNO_SCHEDULER_LISTEN: :8080
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      solr: { condition: service_healthy }
      postgres: { condition: service_healthy, required: false }
    healthcheck:
      <<: *checks
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8080/healthz"]

  worker:
    <<: *volno
    profiles: [postgres]
    command: [worker]
    environment: *environment
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: volno
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-} # the image refuses to start without one
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *checks
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, volno]

volumes:
  home:
  solr:
  postgres:
