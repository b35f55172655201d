FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed
# This fetches the embedding model, so that a container starts without a download.
RUN XDG_CACHE_HOME=/installed/cache /installed/bin/baton check && chmod -R a+rX /installed/cache

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /data
COPY --from=build /installed/bin/baton /usr/local/bin/
COPY --from=build /installed/cache /opt/cache
ENV BATON_LISTEN=0.0.0.0:8080 BATON_DATA_DIR=/data XDG_CACHE_HOME=/opt/cache
USER 10001:10001
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["baton"]
