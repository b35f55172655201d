# Baton on PostgreSQL and Redis. Put POSTGRES_PASSWORD, and any BATON_ variables, in .env.
services:
  baton:
    build: .
    read_only: true
    restart: unless-stopped
    stop_grace_period: 40s
    ports: ["127.0.0.1:8080:8080"]
    env_file: .env
    environment:
      BATON_DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:?}@postgres/postgres
      BATON_REDIS_URL: redis://redis
    depends_on:
      postgres: { condition: service_healthy }
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U postgres
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: ["--save", ""]
volumes:
  postgres:
