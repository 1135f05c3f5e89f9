# See docs/how-to/cluster.md. Passwords have no default: put them in deploy/.env.
name: byline

x-byline: &byline
  image: byline
  pull_policy: never
  init: true
  volumes:
    - ${SSL_CERT_FILE:-/dev/null}:/etc/ssl/host/certs/ca-certificates.crt:ro
  environment:
    BYLINE_DATABASE_URL: postgresql://byline:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to letters and digits}@postgres/byline
    BYLINE_REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD to letters and digits}@redis:6379/0
    # A proxy on the host reaches `web` from this network. Without this, all visitors count as one.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-${BYLINE_SUBNET:-172.29.83.0/24}}
    # The host's file if one is named, and otherwise the image's own.
    SSL_CERT_FILE: /etc/ssl/${SSL_CERT_FILE:+host/}certs/ca-certificates.crt
    # Each of these is passed on from deploy/.env or the shell, if it is set there.
    http_proxy:
    https_proxy:
    no_proxy:
    BYLINE_PUBLIC_URL:
    BYLINE_ONLY_HOSTS:
    BYLINE_ALLOW_PRIVATE:
    BYLINE_TRUST_PROXY:
    BYLINE_HOST_DELAYS:
    BYLINE_TIMEOUT:
    BYLINE_CONTACT:
    BYLINE_KEEP_PAGES_DAYS:
    BYLINE_LOG_LEVEL:
    BYLINE_SIMULATED:
    BYLINE_EMBEDDING_MODEL:
    BYLINE_OPENALEX_KEY:
    BYLINE_SEMANTICSCHOLAR_KEY:
    BYLINE_SCOPUS_KEY:
    BYLINE_SCOPUS_TOKEN:
    BYLINE_WOS_KEY:
    BYLINE_WOS_API:
    BYLINE_OPENALEX_URL:
    BYLINE_SCHOLAR_URL:
    BYLINE_CROSSREF_URL:
    BYLINE_ORCID_URL:
    BYLINE_SEMANTICSCHOLAR_URL:
    BYLINE_INSPIRE_URL:
    BYLINE_DBLP_URL:
    BYLINE_EUROPEPMC_URL:
    BYLINE_ARXIV_URL:
    BYLINE_SCOPUS_URL:
    BYLINE_WOS_URL:
    BYLINE_DOI_URL:

x-service: &service
  <<: *byline
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy
  healthcheck:
    test: ["CMD", "byline", "health"]
    interval: 60s
    timeout: 20s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 512m
    command: ["postgres", "-c", "shared_buffers=1GB", "-c", "max_wal_size=8GB"]
    environment:
      POSTGRES_USER: byline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "byline"]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing is saved: the database refills the queue.
    command: ["redis-server", "--save", "", "--requirepass", "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

  migrate:
    <<: *byline
    # Only this service builds the image, since several builds of one tag can fail.
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    pull_policy: build
    command: ["database", "migrate"]
    depends_on:
      postgres:
        condition: service_healthy

  crawler:
    <<: *service
    command: ["crawler"]

  worker:
    <<: *service
    command: ["worker"]
    deploy:
      replicas: 2

  scheduler:
    <<: *service
    command: ["scheduler", "--metrics-host", "0.0.0.0", "--metrics-port", "9100"]

  # See docs/reference/web.md. Put a proxy with HTTPS in front, and set BYLINE_PUBLIC_URL to its address.
  web:
    <<: *service
    command: ["serve", "--host", "0.0.0.0", "--port", "8350"]
    ports:
      - "127.0.0.1:8350:8350"
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8350/health')"]
      interval: 60s
      timeout: 20s

networks:
  default:
    ipam:
      config:
        - subnet: ${BYLINE_SUBNET:-172.29.83.0/24}

volumes:
  postgres:
