# bareme with gcc and Rust, for macOS and Windows. docs/install.md shows how to run it.
FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /built \
    && /built/bin/bareme man --lang en --out /built/share/man/man1 \
    && mkdir -p /built/share/bash-completion/completions \
    && /built/bin/bareme completions bash >/built/share/bash-completion/completions/bareme

FROM rust:1.95-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends bash-completion git make \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --shell /bin/bash student
COPY --from=build /built/bin /usr/local/bin
COPY --from=build /built/share /usr/local/share
USER student
ENV LANG=C.UTF-8
# A volume mounted here takes this owner, and keeps compiled crates from one run to the next.
RUN mkdir /home/student/.cache
WORKDIR /work
ENTRYPOINT ["bareme"]
CMD ["--help"]
