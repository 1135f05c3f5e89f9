# Build from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/byline \
    && /opt/byline/bin/pip install --no-cache-dir --constraint constraints.txt ".[discovery,submissions,topics]"

FROM python:3.13-slim
RUN useradd --create-home --uid 1000 byline && install -d -o byline /data
COPY --from=build /opt/byline /opt/byline
ENV PATH=/opt/byline/bin:$PATH BYLINE_HOME=/data
USER byline
WORKDIR /data
ENTRYPOINT ["byline"]
