# Any image with Python 3.11 or later and its venv module will do.
ARG BASE_IMAGE=python:3.13-slim

FROM ${BASE_IMAGE} AS build
ARG EXTRAS="--extra postgres --extra meaning"
RUN python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv
COPY . /source
RUN UV_PROJECT_ENVIRONMENT=/opt/tactful /opt/uv/bin/uv sync --project /source --python python3 \
    --frozen --no-dev --no-editable --no-cache --compile-bytecode --system-certs ${EXTRAS}

FROM ${BASE_IMAGE}
COPY --from=build /opt/tactful /opt/tactful
RUN install -d -m 700 -o 10001 -g 10001 /data
USER 10001:10001
ENV PATH=/opt/tactful/bin:$PATH HOME=/data TACTFUL_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
# The first start after an upgrade migrates the database before it listens.
HEALTHCHECK --interval=30s --timeout=10s --start-period=5m \
    CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["tactful"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
