# Build from the root of the checkout. Installing termbag compiles its kernels.
FROM python:3.13-slim
WORKDIR /app
RUN --mount=target=/source pip install --no-cache-dir /source flask waitress

COPY examples/service/server.py examples/reviews.csv ./
RUN termbag index reviews.csv --keep label -o reviews.index
ENV SEARCH_INDEX=reviews.index

USER nobody
EXPOSE 8000
CMD ["waitress-serve", "--listen=0.0.0.0:8000", "server:app"]
