x-node: &node
  build: .
  environment:
    CARDHALL_REDIS: redis://redis:6379
    CARDHALL_DATABASE: postgresql://cardhall@postgres/cardhall
    # PostgreSQL publishes no port either.
    PGPASSWORD: ${POSTGRES_PASSWORD:-cardhall}
    # Turns on the console, where reports are read. Empty counts as not set.
    CARDHALL_ADMIN_TOKEN: ${CARDHALL_ADMIN_TOKEN:-}
    # The nodes publish no port, so only the proxy reaches them.
    CARDHALL_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  ulimits:
    nofile: 65536
  depends_on:
    redis: { condition: service_healthy }
    postgres: { condition: service_healthy }
  stop_grace_period: 20s
  restart: unless-stopped

services:
  proxy:
    image: haproxy:2.8-alpine
    ports: ["8000:8000"]
    environment:
      LISTEN: ":8000"
      NODE_1: node1:8000
      NODE_2: node2:8000
      OUTER_PROXIES: ${OUTER_PROXIES:-127.0.0.1}
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    ulimits:
      nofile: 65536
    depends_on: [node1, node2]
    restart: unless-stopped

  node1: *node
  node2: *node

  redis:
    image: redis:7.4-alpine
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes: ["journal:/data"]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      retries: 60
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: cardhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-cardhall}
    volumes: ["players:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, as the server that sets up a new volume listens on a Unix socket alone.
      test: pg_isready --quiet --host 127.0.0.1 --username cardhall
      interval: 2s
      retries: 60
    restart: unless-stopped

volumes:
  journal:
  players:
