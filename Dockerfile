FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /volno ./cmd/volno

# Alpine rather than scratch: jobs need a shell, and health checks need wget.
FROM alpine:3.22
# A new volume takes its owner from these folders. 8983 is the user in Solr's image.
RUN adduser -D -u 10001 -h /var/lib/volno volno && install -d -o 8983 -g 8983 /var/solr /var/solr/data
COPY --from=build /volno /usr/local/bin/volno
ENV VOLNO_HOME=/var/lib/volno
USER 10001
WORKDIR /var/lib/volno
ENTRYPOINT ["volno"]
