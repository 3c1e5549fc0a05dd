services:
  cardhall:
    build: .
    ports: ["8000:8000"]
    environment:
      CARDHALL_REDIS: redis://redis:6379
    ulimits:
      nofile: 65536
    depends_on:
      redis: { condition: service_healthy }
    restart: unless-stopped

  redis:
    image: redis:7.4-alpine
    command: redis-server --appendonly yes --appendfsync everysec --maxmemory-policy noeviction
    volumes: ["journal:/data"]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      retries: 60
    restart: unless-stopped

volumes:
  journal:
