FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY src src
RUN npm run build && chmod +x dist/cli/main.js
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
ENV NODE_ENV=production DATA_DIR=/data HTTP_HOST=0.0.0.0
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json ./
COPY assets assets
RUN ln -s /app/dist/cli/main.js /usr/local/bin/liaobot && install -d -o node -g node -m 700 /data
USER node
VOLUME /data
EXPOSE 8787
# Asks /healthz on HTTP_PORT, and passes if that is off.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["liaobot", "health"]
CMD ["liaobot", "start"]
