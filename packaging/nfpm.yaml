name: volno
version: ${VERSION}
arch: ${GOARCH}
platform: linux
section: misc
maintainer: The Volno maintainers
license: Apache-2.0
description: |
  Tells a digital library which books it may open, and from which year
  Harvests Kramerius libraries, judges every title by the copyright rules each
  day, and runs the library's other jobs.
depends: [adduser, ca-certificates]
contents:
  - { src: "${STAGE}/volno", dst: /usr/bin/volno, expand: true }
  - { src: packaging/volno.service, dst: /lib/systemd/system/volno.service }
  - { src: packaging/config.yaml, dst: /etc/volno/config.yaml, type: config|noreplace, file_info: { mode: 0640 } }
  - { src: "${STAGE}/completions/volno.bash", dst: /usr/share/bash-completion/completions/volno, expand: true }
  - { src: "${STAGE}/completions/volno.zsh", dst: /usr/share/zsh/vendor-completions/_volno, expand: true }
  - { src: "${STAGE}/completions/volno.fish", dst: /usr/share/fish/vendor_completions.d/volno.fish, expand: true }
  - { src: LICENSE, dst: /usr/share/doc/volno/copyright }
  - { src: README.md, dst: /usr/share/doc/volno/README.md }
  - { src: CHANGELOG.md, dst: /usr/share/doc/volno/CHANGELOG.md }
  - { src: docs, dst: /usr/share/doc/volno/docs, type: tree }
scripts:
  postinstall: packaging/postinstall
  preremove: packaging/preremove
