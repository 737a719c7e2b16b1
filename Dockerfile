FROM python:3.12-slim AS build
RUN python -m venv /opt/hunkwise
COPY . /source
RUN /opt/hunkwise/bin/pip install --no-cache-dir /source

# The server reads changes through GitHub's API, so the image has no git.
FROM python:3.12-slim
RUN useradd --uid 10001 --user-group --no-create-home hunkwise \
    && install -d -m 0700 -o hunkwise -g hunkwise /data
COPY --from=build /opt/hunkwise /opt/hunkwise
ENV PATH=/opt/hunkwise/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    HUNKWISE_DATA_DIR=/data \
    PORT=3000
USER 10001
WORKDIR /data
EXPOSE 3000
# `hunkwise worker` has no port to ask: run it with --no-healthcheck.
HEALTHCHECK --start-period=30s CMD ["python", "-I", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT']), timeout=5); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["hunkwise"]
CMD ["serve"]
