# Untested: no container engine has built this yet. docs/install.md says how to use it.

# All that working on minivm needs. The devcontainer stops here.
FROM --platform=linux/amd64 eclipse-temurin:25-jdk AS jdk
FROM --platform=linux/amd64 debian:12 AS tools
COPY --from=jdk /opt/java/openjdk /usr/lib/jvm/temurin-25
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates dpkg-dev file git

FROM tools AS build
COPY . /src
RUN /src/scripts/build -DMINIVM_TESTS=OFF && cd /src/build && cpack -G DEB

FROM --platform=linux/amd64 debian:12-slim
COPY --from=build /src/build/minivm_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/minivm_*.deb && rm -r /tmp/*.deb /var/lib/apt/lists
ENV JAVA_HOME=/usr/lib/minivm PATH=/usr/lib/minivm/bin:$PATH LANG=C.UTF-8
WORKDIR /work
CMD ["bash"]
