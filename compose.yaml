services:
  liaobot:
    build: .
    env_file: .env
    # These describe the inside of the container, so they win over .env.
    environment:
      DATA_DIR: /data
      HTTP_HOST: 0.0.0.0
      HTTP_PORT: "8787"
    ports:
      - "127.0.0.1:${DASHBOARD_PORT:-8787}:8787"
    volumes:
      - data:/data
      # Create the folder or the file first, then remove its #.
      # - ./knowledge:/app/knowledge:ro
      # - ./mcp.json:/app/mcp.json:ro
    # For a proxy or an Ollama on the host.
    extra_hosts:
      - "host.docker.internal:host-gateway"
    restart: unless-stopped
    init: true
    stop_grace_period: 15s
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  # docker compose --profile postgres up -d, with POSTGRES_PASSWORD and DATABASE_URL in .env.
  postgres:
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_DB: liaobot
      POSTGRES_USER: liaobot
      # Empty by default, so that the bot alone starts without it. The image refuses an empty one.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=liaobot", "--dbname=liaobot"]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  postgres:
