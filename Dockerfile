FROM python:3.14-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/cardhall \
 && /opt/cardhall/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.14-slim
COPY --from=build /opt/cardhall /opt/cardhall
ENV PATH=/opt/cardhall/bin:$PATH CARDHALL_HOST=0.0.0.0 CARDHALL_PORT=8000
# With no Redis, games and players are kept here.
RUN install --directory --owner 65534 --group 65534 --mode 700 /data
WORKDIR /data
VOLUME /data
USER 65534:65534
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=10s CMD python -c \
  "from urllib.request import urlopen; urlopen('http://127.0.0.1:$CARDHALL_PORT/healthz', timeout=3)"
ENTRYPOINT ["cardhall"]
CMD ["serve"]
